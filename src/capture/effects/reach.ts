/** Which files a command can be expected to write. Time alone would credit it with a person's edit. */
import { posix } from 'node:path';
import { distinct } from '../../base/groups.js';
import { isWindowsPath } from '../../base/portable-paths.js';
import { baseName, wordSet } from '../../base/text.js';
import type { CommandObservation } from '../../events/observation.js';
import type { CommandKind } from '../../events/schema.js';
import { isSecretFile } from '../../redact/secret-files.js';
import { operands } from '../../shell/arguments.js';
import { fileChanges } from '../../shell/files/changes.js';
import { destinations, inPlaceEdit } from '../../shell/files/writes.js';
import { commandKinds } from '../../shell/kinds/classify.js';
import { doesWork } from '../../shell/kinds/work.js';
import type { Segment } from '../../shell/parse.js';
import { isRooted, literalPath } from '../../shell/paths.js';
import type { CaptureContext } from '../context.js';
import { textOf } from '../tasks/project-tasks.js';

const WRITES_NO_LINES = wordSet('git gh mv rm rmdir mkdir touch chmod chown ln kill wait export');
const GIT_KEEPS_FILES = wordSet('add commit push fetch branch tag mv rm');
const SCRIPT = /\.(?:[cm]?[jt]s|py|rb|pl|php|go|ps1|(?:ba|z)?sh)$|^[^.]+$/;
const PATH_LIKE = /(?:\b[A-Za-z]:(?=\/))?[\p{L}\p{N}_@+./-]+/gu;
const INTERPRETER =
  /^(?:node|bun|deno|tsx|ts-node|python[\d.]*|uv|ruby|perl|php|go|pwsh|(?:ba|z|da)?sh)$/;
const CHARACTERS_READ = 50_000;

/** Paths are from the root of the checkout. */
export interface Reach {
  /** Of its parts that may write. */
  kinds: ReadonlySet<CommandKind>;
  /** What it replaces whole, by `cp` or a redirect. */
  overwrites: ReadonlySet<string>;
  /** The lines of the files that it copies. */
  copied: ReadonlySet<string>;
  /** The files and folders that its words, tasks and scripts name, other than those scripts. */
  named: ReadonlySet<string>;
  printed: ReadonlySet<string>;
}

/** Undefined if what it wrote cannot be told from others' work, or may not be kept. */
export async function reachOf(
  seen: CommandObservation,
  segments: readonly Segment[],
  workTree: string,
  context: CaptureContext,
): Promise<Reach | undefined> {
  const steps = await withTaskSteps(segments, seen.cwd, context);
  if (steps.some(bringsOthersWork)) return undefined;
  if (segments.some(({ args }) => args.some((word) => isSecretFile(word)))) return undefined;

  const inCheckout = (path: string | undefined) => {
    const file = path === undefined ? undefined : context.checkouts.locate(path, seen.cwd);
    return file?.workTree === workTree ? [file.path] : [];
  };
  const withSlashes = (text: string) =>
    isWindowsPath(workTree) ? text.replaceAll('\\', '/') : text;
  const pathsIn = (text: string, directory = '') =>
    distinct(withSlashes(text.slice(0, CHARACTERS_READ)).match(PATH_LIKE) ?? []).flatMap((word) => {
      const path = word.replace(/(?<=.)[./]+$/, '');
      return inCheckout(isRooted(path) ? path : posix.join(directory, path));
    });
  const operandsOf = ({ directory, words }: Segment) =>
    operands(words).map((word) => inCheckout(literalPath(directory, word)));
  const kindsOf = (step: Segment) => commandKinds([step], context.config.commands);
  const writers = steps.filter(mayWriteFiles);
  const makers = writers.filter((step) => !kindsOf(step).some(isCheck));

  const targets = makers.flatMap(targetsOf);
  const named = new Set(targets.flatMap(({ path }) => inCheckout(path)));
  const scripts = new Set<string>();
  const copied = new Set<string>();
  for (const step of makers) {
    const { directory, program, written, heredoc } = step;
    const paths = operandsOf(step);
    if (program === 'cp') {
      for (const path of paths.pop() ?? []) named.add(path);
      for (const path of paths.flat()) {
        if (await context.isIgnored({ path, workTree })) return undefined;
        for (const line of textOf(workTree, path)?.split(/\r?\n/) ?? []) copied.add(line);
      }
    } else if (doesWork(step)) {
      const spelled = pathsIn(written.join(' '), directory);
      const script = runsScript(step) ? firstScript(spelled, workTree) : undefined;
      const inside = pathsIn(`${heredoc?.value ?? ''}\n${script?.text ?? ''}`, directory);
      for (const path of [...paths.flat(), ...spelled, ...inside]) named.add(path);
      if (script) scripts.add(script.path);
    }
  }
  for (const path of scripts) named.delete(path);
  return {
    kinds: new Set(writers.flatMap(kindsOf)),
    overwrites: new Set(targets.flatMap(({ path, isWhole }) => (isWhole ? inCheckout(path) : []))),
    copied,
    named,
    printed: new Set(makers.length === writers.length ? pathsIn(seen.output) : []),
  };
}

async function withTaskSteps(
  segments: readonly Segment[],
  cwd: string | undefined,
  { tasks }: CaptureContext,
) {
  const inner = await Promise.all(segments.map((segment) => tasks.stepsOf(segment, cwd)));
  return [...segments, ...inner.flat()].filter(({ remote }) => !remote);
}

/** A step that may not have run is not known to have replaced anything. */
function targetsOf(step: Segment): { path: string | undefined; isWhole: boolean }[] {
  return [
    ...fileChanges([step]).map(({ path, op }) => ({
      path,
      isWhole: op === 'write' && step.program === 'cp',
    })),
    ...destinations(step).map(({ target, appends }) => ({
      path: literalPath(step.directory, target),
      isWhole: !appends && !step.conditional,
    })),
  ];
}

export function namesFolderOf({ named }: Reach, path: string): boolean {
  for (let folder = posix.dirname(path); folder !== '.'; folder = posix.dirname(folder)) {
    if (named.has(folder)) return true;
  }
  return false;
}

export function mayWriteFiles(segment: Segment): boolean {
  if (destinations(segment).length > 0 || inPlaceEdit(segment)) return true;
  return doesWork(segment) && !WRITES_NO_LINES.has(segment.program);
}

/** What a check names, it reads. */
function isCheck(kind: CommandKind): boolean {
  return kind === 'test' || kind === 'lint';
}

function bringsOthersWork(segment: Segment): boolean {
  const { program, args } = segment;
  return program === 'git' && doesWork(segment) && !GIT_KEEPS_FILES.has(args[0] ?? '');
}

function runsScript(step: Segment): boolean {
  return (INTERPRETER.test(step.program) || step.path.includes('/')) && !inPlaceEdit(step);
}

function firstScript(paths: readonly string[], workTree: string) {
  for (const path of paths.filter((each) => SCRIPT.test(baseName(each)))) {
    const text = textOf(workTree, path);
    if (text !== undefined) return { path, text };
  }
  return undefined;
}
