/** Which test runs can say something about a change: by their checkout, and by their language. */
import { isCode } from '../../analysis/checks/code-changes.js';
import { testSelection } from '../../analysis/checks/test-selection.js';
import type { EventOf, SessionEvent } from '../../events/schema.js';
import { checkKinds } from '../../shell/kinds/classify.js';
import { parseCommand } from '../../shell/parse.js';
import { isRooted } from '../../shell/paths.js';
import type { ReviewedFile } from './evidence.js';

type Run = EventOf<'command'>;

const ENDINGS = Object.entries({
  javascript: /\.(?:[cm]?[jt]sx?|vue|svelte|astro)$/,
  python: /\.pyi?$/,
  go: /\.go$/,
  rust: /\.rs$/,
  jvm: /\.(?:java|kts?|scala|groovy)$/,
  ruby: /\.(?:rb|rake)$/,
  dotnet: /\.(?:cs|fs|vb)$/,
});
/** A script of any ecosystem may start another's runner, which then shows in its output. */
const PRINTED_BY = Object.entries({
  python: /\d+ (?:passed|failed).* in \d+\.\d\ds|^Ran \d+ tests? in /m,
  go: /^(?:ok|FAIL)\s+\S+\s+(?:\d+\.\d+s|\(cached\))|^--- (?:FAIL|PASS): /m,
  rust: /^test result: /m,
});
/** These drive a whole application, whatever it is written in. */
const END_TO_END = /e2e|end-to-end|playwright|cypress|selenium|acceptance/i;

export function ecosystemOfFile(path: string): string | undefined {
  return ENDINGS.find(([, ending]) => ending.test(path))?.[0];
}

/** Unless both are known to differ, a run may have tested a file. */
export function mayTest(run: Run, path: string): boolean {
  const [ours, theirs] = [testSelection(run).ecosystem, ecosystemOfFile(path)];
  if (!ours || !theirs || ours === theirs || END_TO_END.test(run.command)) return true;
  const calls = parseCommand(run).map(({ written }) => testSelection(written.join(' ')));
  return (
    calls.some(({ ecosystem }) => ecosystem === theirs) ||
    PRINTED_BY.some(([name, sign]) => name === theirs && sign.test(run.output ?? ''))
  );
}

/** Paths in this repository's checkouts were made relative when the command was recorded. */
export function ranElsewhere(run: Run): boolean {
  if (!/\b(?:cd|pushd|sl|chdir|location)\b/i.test(run.command)) return false;
  const checks = parseCommand(run).filter((segment) => checkKinds(segment).length > 0);
  return checks.length > 0 && checks.every(({ directory = '' }) => isRooted(directory));
}

/** The event as it counts for these files: a run that cannot have tested any is a plain command. */
export function asBearingOn<Event extends SessionEvent>(
  files: readonly ReviewedFile[],
  event: Event,
): Event {
  if (event.kind !== 'command' || !event.kinds.some((kind) => kind === 'test' || kind === 'build'))
    return event;
  if (ranElsewhere(event)) return { ...event, kinds: ['other'], verdicts: undefined };
  const code = files.filter(({ category }) => isCode(category));
  if (code.length === 0 || code.some(({ path }) => mayTest(event, path))) return event;
  const kinds = event.kinds.filter((kind) => kind !== 'test');
  return { ...event, kinds, verdicts: { ...event.verdicts, test: undefined } };
}
