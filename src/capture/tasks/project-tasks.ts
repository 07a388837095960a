import { readFileSync, statSync } from 'node:fs';
import { join, posix } from 'node:path';
import { distinct } from '../../base/groups.js';
import { checkKinds, type CheckKind } from '../../shell/kinds/classify.js';
import { taskCalls, taskKey, type TaskCall } from '../../shell/kinds/task-calls.js';
import { doesWork } from '../../shell/kinds/work.js';
import { parseCommand, type Segment } from '../../shell/parse.js';
import { isRooted } from '../../shell/paths.js';
import { withWrapped } from '../../shell/wrapped-commands.js';
import type { Checkouts } from '../checkouts.js';
import type { Tasks } from './recipes.js';

/** What a task comes to. It is `whole` if it does nothing else that might be a check. */
interface Work {
  kinds: CheckKind[];
  isWhole: boolean;
}

interface Definition {
  commands: string[];
  /** Where they run, from the root of the checkout. */
  directory: string;
}

const LARGEST_FILE = 256 * 1024;
const MOST_TASKS_FOLLOWED = 60;
const SHELL_SCRIPT = /^#!.*\b(?:ba|z|da)?sh\b/;
const HOUSEKEEPING = /^(?:rm|rimraf|mkdir|cp|mv|touch|chmod|export|exit|pushd|popd)$/;

/** Finds what the project's own tasks and scripts do, from the checkout as it is now. */
export class ProjectTasks {
  private readonly files = new Map<string, Promise<Tasks | undefined>>();

  constructor(private readonly checkouts: Checkouts) {}

  /** By `taskKey`, for the segments whose names mislead or say nothing. No text of a task is in it. */
  async checksOf(segments: readonly Segment[], cwd: string | undefined) {
    const found: Record<string, CheckKind[]> = {};
    for (const segment of withWrapped(segments)) {
      const made = new Map<string, Work>();
      const calls = taskCalls(segment);
      for (const call of calls) {
        const start = this.checkouts.locate(posix.join(call.directory, 'task'), cwd);
        if (start?.workTree === undefined) continue;
        const here = { ...call, directory: posix.dirname(start.path) };
        const work = await this.workOf(here, start.workTree, new Set());
        if (work) made.set(taskKey(call), work);
      }
      const named = checkKinds(segment);
      const works = [...made.values()];
      const isWhole = made.size === calls.length && works.every((work) => work.isWhole);
      const kinds = works.flatMap((work) => work.kinds);
      const onlyLooks = isWhole && kinds.length === 0;
      if (!onlyLooks && !isNews(named, isWhole ? kinds : [...kinds, ...named])) continue;
      for (const [key, work] of made) {
        found[key] = distinct(isWhole ? work.kinds : [...work.kinds, ...named]);
      }
    }
    return Object.keys(found).length > 0 ? found : undefined;
  }

  /** What the tasks and shell scripts that a segment calls run in turn, each with its directory. */
  async stepsOf(segment: Segment, cwd: string | undefined): Promise<Segment[]> {
    const steps: Segment[] = [];
    const calls = [...taskCalls(segment)];
    for (const [number, call] of calls.entries()) {
      if (number === MOST_TASKS_FOLLOWED) break;
      const start = this.checkouts.locate(posix.join(call.directory, 'task'), cwd);
      if (start?.workTree === undefined) continue;
      const here = { ...call, directory: posix.dirname(start.path) };
      const definition = await this.definitionOf(here, start.workTree);
      if (!definition) continue;
      const from = posix.join(start.workTree, definition.directory);
      for (const step of definition.commands.flatMap(parseCommand)) {
        const directory =
          step.directory === undefined ? undefined : posix.resolve(from, step.directory);
        steps.push({ ...step, directory });
        calls.push(...taskCalls({ ...step, directory }));
      }
    }
    return steps;
  }

  private async workOf(call: TaskCall, root: string, seen: Set<string>): Promise<Work | undefined> {
    const visit = `${call.directory} ${taskKey(call)}`;
    if (seen.has(visit) || seen.size >= MOST_TASKS_FOLLOWED) return undefined;
    seen.add(visit);
    const definition = await this.definitionOf(call, root);
    if (!definition) return undefined;

    const work: Work = { kinds: [], isWhole: true };
    for (const segment of definition.commands.flatMap(parseCommand)) {
      if (!doesWork({ ...segment, captured: false }) || HOUSEKEEPING.test(segment.program))
        continue;
      const step = segment.conditional
        ? { kinds: [], isWhole: false }
        : await this.stepOf(segment, definition.directory, root, seen);
      work.kinds.push(...step.kinds);
      work.isWhole &&= step.isWhole;
    }
    return work;
  }

  private async stepOf(
    segment: Segment,
    from: string,
    root: string,
    seen: Set<string>,
  ): Promise<Work> {
    const named = checkKinds(segment);
    const inner: (Work | undefined)[] = [];
    for (const call of withWrapped([segment]).flatMap(taskCalls)) {
      if (isRooted(call.directory)) continue;
      inner.push(
        await this.workOf({ ...call, directory: posix.join(from, call.directory) }, root, seen),
      );
    }
    const kinds = inner.flatMap((work) => work?.kinds ?? []);
    if (inner.length > 0 && inner.every((work) => work?.isWhole)) return { kinds, isWhole: true };
    // A task's name may stand for more than it says, while a tool's does not.
    return { kinds: [...kinds, ...named], isWhole: inner.length === 0 && named.length > 0 };
  }

  private async definitionOf(call: TaskCall, root: string): Promise<Definition | undefined> {
    const { source, name } = call;
    if (source === 'script') {
      const { directory } = call;
      const text = isRooted(name) ? undefined : textOf(root, posix.join(directory, name));
      const isShell = text !== undefined && (SHELL_SCRIPT.test(text) || name.endsWith('.sh'));
      return isShell ? { commands: [text], directory } : undefined;
    }
    const { TASK_FILES } = await import('./task-files.js');
    for (let directory = call.directory; ; directory = posix.dirname(directory)) {
      for (const [file, read] of TASK_FILES[source]) {
        const tasks = await this.tasksIn(root, posix.join(directory, file), read);
        const commands = tasks?.get(name);
        if (tasks) return commands && { commands, directory };
      }
      // Only make does not look in the folders above.
      if (source === 'make' || directory === posix.dirname(directory)) return undefined;
    }
  }

  /** A file that its own runner would reject defines nothing. */
  private tasksIn(root: string, path: string, read: (text: string) => Tasks | Promise<Tasks>) {
    const key = join(root, path);
    const tasks =
      this.files.get(key) ??
      Promise.resolve(textOf(root, path))
        .then((text) => (text === undefined ? undefined : read(text)))
        .catch((): Tasks => new Map());
    this.files.set(key, tasks);
    return tasks;
  }
}

/** `npm test` stays a test run, even if it builds first. */
function isNews(named: readonly CheckKind[], made: readonly CheckKind[]): boolean {
  if (made.includes('test') !== named.includes('test')) return true;
  return !made.includes('test') && made.length > 0 && !named.some((kind) => made.includes(kind));
}

export function textOf(root: string, path: string): string | undefined {
  if (path.startsWith('../')) return undefined;
  try {
    const file = statSync(join(root, path));
    if (!file.isFile() || file.size > LARGEST_FILE) return undefined;
    return readFileSync(join(root, path), 'utf8').replace(/^\uFEFF/, '');
  } catch {
    // Whatever keeps it from being read, the command is still judged by its name and its output.
    return undefined;
  }
}
