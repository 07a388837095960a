import { UsageError } from '../base/errors.js';

/** A person is there to answer, also git's question for a password. */
export function isAtTerminal(): boolean {
  return process.stdin.isTTY && process.stderr.isTTY;
}

export function requireTerminal(): void {
  if (isAtTerminal()) return;
  throw new UsageError(
    'This needs your agreement, and there is no terminal to ask on.',
    'Nothing was changed. To agree, add --yes.',
  );
}

/** Asks on the terminal. Anything but yes is no. */
export async function confirm(question: string): Promise<boolean> {
  requireTerminal();
  const { createInterface } = await import('node:readline/promises');
  const reader = createInterface({ input: process.stdin, output: process.stderr });
  const ended = new Promise<string>((resolve) => reader.once('close', () => resolve('')));
  const answer = await Promise.race([reader.question(`${question} [y/N] `).catch(() => ''), ended]);
  reader.close();
  return /^y(es)?$/i.test(answer.trim());
}
