import { baseName, wordSet } from '../base/text.js';
import { skipOptions } from './arguments.js';
import type { Segment, Word } from './segment.js';

/** The commands of `find … -exec`. */
export function findActions({ program, words }: Segment): Word[][] {
  if (program !== 'find') return [];
  const actions: Word[][] = [];
  let action: Word[] | undefined;
  for (const word of words) {
    if (word.value === '-exec' || word.value === '-execdir') actions.push((action = []));
    else if (word.value === ';' || word.value === '+') action = undefined;
    else action?.push(word.value.includes('{}') ? { ...word, literal: false } : word);
  }
  return actions;
}

/** A program that runs the command in its arguments. */
interface Wrapper {
  /** It wraps only under one of these subcommands. */
  verbs?: ReadonlySet<string>;
  /** Options whose value is the next word. */
  valued?: ReadonlySet<string>;
  /** Operands of its own before the command, such as a duration or a container. */
  operands?: number;
  /** Options that name the directory to run in. */
  chdir?: ReadonlySet<string>;
  remote?: boolean;
}

const run = wordSet('run');
const exec = wordSet('exec');
const NPX = { valued: wordSet('-p --package -w --workspace') };
const CONTAINER: Wrapper = {
  verbs: wordSet('exec run'),
  valued: wordSet(`-f --file -p --project-name --profile --env-file -e --env -u --user -w --workdir
    -v --volume --name --network --platform --entrypoint --mount --publish --context -m --memory
    --cpus -l --label --project-directory`),
  operands: 1,
  remote: true,
};
const CONDA = { verbs: run, valued: wordSet('-n --name -p --prefix') };

const WRAPPERS = new Map<string, Wrapper>(
  Object.entries({
    sudo: { valued: wordSet('-u -g -h -p -C -U --user --group') },
    doas: { valued: wordSet('-u') },
    env: { valued: wordSet('-u --unset -C --chdir'), chdir: wordSet('-C --chdir') },
    'cross-env': {},
    dotenv: { valued: wordSet('-e -f -v') },
    time: { valued: wordSet('-f -o') },
    timeout: { valued: wordSet('-k -s --signal --kill-after'), operands: 1 },
    gtimeout: { valued: wordSet('-k -s --signal --kill-after'), operands: 1 },
    nice: { valued: wordSet('-n') },
    ionice: { valued: wordSet('-c -n') },
    stdbuf: { valued: wordSet('-i -o -e') },
    nohup: {},
    call: {},
    wsl: { valued: wordSet('-d --distribution -u --user --cd') },
    command: {},
    builtin: {},
    exec: { valued: wordSet('-a') },
    caffeinate: {},
    chronic: {},
    unbuffer: {},
    setsid: {},
    'xvfb-run': { valued: wordSet('-s -n') },
    xargs: { valued: wordSet('-I -n -P -L -d -a -s -E -J') },
    corepack: {},
    npx: NPX,
    pnpx: NPX,
    bunx: NPX,
    c8: { valued: wordSet('-r --reporter') },
    nyc: { valued: wordSet('-r --reporter') },
    npm: { verbs: wordSet('exec x'), valued: wordSet('-w --workspace --package --prefix') },
    pnpm: { verbs: wordSet('exec dlx'), valued: wordSet('-F --filter -C --dir --package') },
    yarn: { verbs: wordSet('exec dlx'), valued: wordSet('--cwd -p') },
    bun: { verbs: wordSet('x') },
    uv: {
      verbs: run,
      valued: wordSet(`--with --python -p --project --directory --package --extra --group
        --env-file --with-requirements`),
    },
    uvx: { valued: wordSet('--from --with --python -p') },
    poetry: { verbs: run, valued: wordSet('-C --directory') },
    pipenv: { verbs: run },
    pipx: { verbs: run, valued: wordSet('--spec') },
    rye: { verbs: run },
    conda: CONDA,
    mamba: CONDA,
    micromamba: CONDA,
    coverage: { verbs: run, valued: wordSet('--source --rcfile --omit --include') },
    bundle: { verbs: exec },
    rbenv: { verbs: exec },
    asdf: { verbs: exec },
    composer: { verbs: exec },
    direnv: { verbs: exec, operands: 1 },
    rustup: { verbs: run, operands: 1 },
    xcrun: { valued: wordSet('--sdk') },
    mise: { verbs: wordSet('exec x'), valued: wordSet('-C --cd') },
    docker: CONTAINER,
    podman: CONTAINER,
    'docker-compose': CONTAINER,
    kubectl: { verbs: exec, valued: wordSet('-n --namespace -c --context'), remote: true },
  }),
);

const ALIASES = new Map([
  ['gradlew', 'gradle'],
  ['mvnw', 'mvn'],
  ['py', 'python'],
  ['gmake', 'make'],
  ['gsed', 'sed'],
  ['py.test', 'pytest'],
  ['bazelisk', 'bazel'],
]);
const GIT_VALUED = wordSet('-C -c --git-dir --work-tree --namespace');
const GIT_CHDIR = wordSet('-C');
const PYTHON_VALUED = wordSet('-W -X');
const ASSIGNMENT = /^[A-Za-z_]\w*=/;
const MAX_WRAPPERS = 12;

export function isWrapper(program: string): boolean {
  return WRAPPERS.has(program);
}

export interface Unwrapped {
  program: string;
  path: string;
  words: Word[];
  wrappers: string[];
  /** Directories that options such as `git -C` move to, in order. */
  moves: Word[];
  remote: boolean;
}

/** `node_modules/.bin/jest@29` is jest, and `python3.12` is python. */
function programName(path: string): string {
  const name = baseName(path.replaceAll('\\', '/'));
  const version = name.indexOf('@', 1);
  if (version > 0) return name.slice(0, version);
  const stem = /^(.+)\.(?:exe|cmd|bat)$/i.exec(name)?.[1]?.toLowerCase() ?? name;
  const plain = /^(python|pip)[\d.]+$/.exec(stem)?.[1] ?? stem;
  return ALIASES.get(plain) ?? plain;
}

function valuesOf(words: readonly Word[], end: number, options: ReadonlySet<string>): Word[] {
  return words.slice(0, end).filter((_, index) => options.has(words[index - 1]?.value ?? ''));
}

function moduleStart(words: readonly Word[]): number | undefined {
  const options = words.slice(0, skipOptions(words, 0, PYTHON_VALUED));
  const flag = options.findIndex((word) => word.value === '-m');
  return flag < 0 ? undefined : flag + 1;
}

/** Where the wrapped command starts among the arguments of `program`, if it wraps one. */
function commandStart(program: string, words: readonly Word[]): number | undefined {
  if (program === 'python') return moduleStart(words);
  const wrapper = WRAPPERS.get(program);
  if (!wrapper) return undefined;
  if (program === 'command' && /^-[vV]/.test(words[0]?.value ?? '')) return undefined;

  let index = skipOptions(words, 0, wrapper.valued);
  if (wrapper === CONTAINER && words[index]?.value === 'compose') {
    index = skipOptions(words, index + 1, wrapper.valued);
  }
  if (wrapper.verbs) {
    if (!wrapper.verbs.has(words[index]?.value ?? '')) return undefined;
    index = skipOptions(words, index + 1, wrapper.valued);
  }
  if (program === 'mise' || program === 'kubectl') {
    return words.findIndex((word) => word.value === '--') + 1 || index;
  }
  index += wrapper.operands ?? 0;
  while (ASSIGNMENT.test(words[index]?.value ?? '') || words[index]?.value === '--') index++;
  return index;
}

/** Finds the program that does the work behind `sudo`, `npx`, `uv run` and their like. */
export function unwrap(all: readonly Word[]): Unwrapped {
  const path = all[0]?.value ?? '';
  const found: Unwrapped = {
    program: programName(path),
    path,
    words: all.slice(1),
    wrappers: [],
    moves: [],
    remote: false,
  };
  while (found.wrappers.length < MAX_WRAPPERS) {
    const start = commandStart(found.program, found.words);
    const name = start === undefined ? undefined : found.words[start];
    if (start === undefined || !name) break;
    const wrapper = WRAPPERS.get(found.program);
    if (wrapper?.chdir) found.moves.push(...valuesOf(found.words, start, wrapper.chdir));
    if (wrapper?.remote) found.remote = true;
    found.wrappers.push(found.program);
    found.program = programName(name.value);
    found.path = name.value;
    found.words = found.words.slice(start + 1);
  }
  if (found.program === 'git') {
    const start = skipOptions(found.words, 0, GIT_VALUED);
    if (start < found.words.length) {
      found.moves.push(...valuesOf(found.words, start, GIT_CHDIR));
      found.words = found.words.slice(start);
    }
  }
  return found;
}
