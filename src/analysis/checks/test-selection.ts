import { wordSet } from '../../base/text.js';
import { type Command } from '../../shell/dialect.js';
import { parseCommand } from '../../shell/parse.js';
import { isRooted } from '../../shell/paths.js';
import { withWrapped } from '../../shell/wrapped-commands.js';

/** Which tests a command ran. An empty list sets no limit. */
export interface TestSelection {
  /** Absent for a task runner or script, which may run the tests of any language. */
  ecosystem?: string;
  paths: string[];
  names: string[];
}

const ECOSYSTEMS = Object.entries({
  javascript: wordSet('npm npx pnpm yarn bun bunx node deno jest vitest mocha'),
  python: wordSet('pytest python python3 tox nox uv poetry'),
  go: wordSet('go gotestsum'),
  rust: wordSet('cargo'),
  jvm: wordSet('mvn ./mvnw gradle ./gradlew sbt'),
  ruby: wordSet('bundle rspec rails bin/rails rake'),
  dotnet: wordSet('dotnet'),
});
const TEST_WORD =
  /^(?:[\w./-]*[/:-])?(?:\w*tests?|r?spec|jest|mocha|phpunit|pest|bats|Invoke-Pester|gotestsum|tox)(?:[:_-]([\w:-]+))?$/i;
const TEST_PATH = /^(?!-)(?:\S*[/._-])?(?:tests?|specs?)[/._]\S*$/i;
const NAME_FILTERS = wordSet(`
  -run -k -t -g -m -e -p -pl -Dtest --grep --filter --tests --test --testNamePattern
  --test-name-pattern --example --package --project`);
/** Sub-commands and script suffixes, as in `vitest run` and `test:ci`, that narrow nothing. */
const WHOLE_SUITE = wordSet(`run discover test all full ci local env once cov coverage verbose quiet
  silent debug race`);

const NO_RUNNERS = wordSet('cd echo ls cat rm mkdir git test');

/** Approximate on purpose: a misreading can only turn a pass into "unknown" or back. */
export function testSelection(command: Command): TestSelection {
  const segments = withWrapped(parseCommand(command)).filter(
    ({ program }) => !NO_RUNNERS.has(program),
  );
  for (const { written: words, directory = '' } of segments) {
    const folder = isRooted(directory) ? '' : directory;
    const start = words.findIndex((word) => TEST_WORD.test(word));
    if (start === -1) continue;
    const ecosystem = ECOSYSTEMS.find(([, programs]) =>
      words.slice(0, start + 1).some((word) => programs.has(word)),
    );
    const { paths, names } = argumentsOf(words.slice(start));
    const inFolder = (paths.length > 0 ? paths : ['.']).map((path) =>
      plainPath(`${folder}/${path}`),
    );
    return { ecosystem: ecosystem?.[0], paths: inFolder.includes('') ? [] : inFolder, names };
  }
  // A script of any name may be given the tests to run.
  const given = segments.flatMap(({ args }) => args.filter((arg) => TEST_PATH.test(arg)));
  return { paths: given.map(plainPath), names: [] };
}

function argumentsOf([runner = '', ...rest]: readonly string[]): TestSelection {
  const paths: string[] = [];
  const names = [TEST_WORD.exec(runner)?.[1] ?? ''];
  let previous = '';
  for (const word of rest.flatMap((arg) => (arg.startsWith('-') ? arg.split('=', 2) : arg))) {
    const mayBeFlagValue = /^--?\w/.test(previous);
    if (NAME_FILTERS.has(previous)) names.push(...word.replace(/[$^()]/g, '').split('|'));
    else if (!word.startsWith('-') && /\/|\.(?:[cm]?[jt]sx?|py|rb|go)\b/.test(word))
      paths.push(word);
    else if (!word.startsWith('-') && !mayBeFlagValue) paths.push(word);
    previous = word;
  }
  const narrows = (word: string) => word !== '' && !WHOLE_SUITE.has(word);
  return { paths: paths.filter(narrows), names: names.filter(narrows) };
}

/** A file stays the same test when it gains JSX. */
export function plainPath(path: string): string {
  return path
    .replace(/(?<=\.[jt]s)x$/, '')
    .split(/\/|::/)
    .filter((part) => !/^\.*$/.test(part))
    .join('/');
}

function includesAll(wide: readonly string[], narrow: readonly string[]): boolean {
  if (wide.length === 0) return true;
  return narrow.length > 0 && narrow.every((item) => wide.some((part) => item.includes(part)));
}

/** Whether a run of `wide` includes every test of `narrow`. */
export function covers(wide: TestSelection, narrow: TestSelection): boolean {
  if (wide.ecosystem && narrow.ecosystem && wide.ecosystem !== narrow.ecosystem) return false;
  return includesAll(wide.paths, narrow.paths) && includesAll(wide.names, narrow.names);
}
