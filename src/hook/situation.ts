import { existsSync, realpathSync } from 'node:fs';
import { dirname, join, relative, resolve, sep } from 'node:path';
import type { HookAnswer, HookProtocol, Moment } from '../agents/hook-protocol.js';
import { composed, resolveFrom } from '../base/portable-paths.js';
import type { Reminder } from '../capture/spool.js';
import type { SessionKey } from '../events/session-key.js';
import { locateCheckout, type CheckoutLocation } from '../git/locate.js';

export interface Recalled {
  answer: HookAnswer;
  /** Absent when no learning was given. */
  reminder?: Reminder;
}

export interface Situation {
  moment: Moment;
  session: SessionKey;
  subagent: string | undefined;
  checkout: CheckoutLocation;
  cwd: string;
  protocol: HookProtocol;
  transcriptPath: string | undefined;
}

/** From the root of whichever checkout of this repository holds each file. */
export function pathsIn({ checkout, cwd }: Situation, files: readonly string[]): string[] {
  return files.flatMap((file) => {
    const absolute = resolve(resolveFrom(cwd, file));
    let existing = absolute;
    while (!existsSync(existing) && existing !== dirname(existing)) existing = dirname(existing);
    const real = join(realpathSync.native(existing), relative(existing, absolute));
    const home = locateCheckout(existing === absolute ? dirname(real) : existing);
    return home?.commonDir === checkout.commonDir
      ? composed(relative(home.workTree, real)).split(sep).join('/')
      : [];
  });
}

/** One answer of two, either of which may be missing. A denial stands alone. */
export function joined(
  first: Recalled | undefined,
  second: Recalled | undefined,
): Recalled | undefined {
  if (!first || !second) return first ?? second;
  if ('denial' in first.answer) return first;
  if ('denial' in second.answer) return second;
  const [a, b] = [first.answer, second.answer];
  const context = [a.context, b.context].filter(Boolean).join('\n\n');
  const notice = [a.notice, b.notice].filter(Boolean).join('\n') || undefined;
  return { answer: { context, notice }, reminder: joinedReminder(first.reminder, second.reminder) };
}

function joinedReminder(
  first: Reminder | undefined,
  second: Reminder | undefined,
): Reminder | undefined {
  if (!first || !second) return first ?? second;
  if (first.trigger === 'start') return { ...second, standing: first.items };
  return { ...first, items: [...first.items, ...second.items] };
}
