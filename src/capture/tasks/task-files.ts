/** Reads task files as text. Nothing in them is ever run, so what only running would tell is left out. */
import { parse as parseJsonc } from 'jsonc-parser';
import { asObject, asString, isObject } from '../../base/json.js';
import type { TaskSource } from '../../shell/kinds/task-calls.js';
import { justTasks, makeTasks, type Tasks } from './recipes.js';

type Reader = (text: string) => Tasks | Promise<Tasks>;

function named(names: string, read: Reader): [string, Reader][] {
  return names.split(' ').map((name) => [name, read]);
}

/** In the order in which their runner looks for them. */
export const TASK_FILES: Record<Exclude<TaskSource, 'script'>, [name: string, read: Reader][]> = {
  npm: named('package.json', packageTasks),
  deno: [...named('deno.json deno.jsonc', denoTasks), ...named('package.json', packageTasks)],
  composer: named('composer.json', composerTasks),
  make: named('GNUmakefile makefile Makefile', makeTasks),
  just: named('justfile Justfile .justfile', justTasks),
  task: named('Taskfile.yml taskfile.yml Taskfile.yaml taskfile.yaml', taskfileTasks),
  mise: named('mise.toml .mise.toml .config/mise.toml .config/mise/config.toml', miseTasks),
  python: named('pyproject.toml', pythonTasks),
};

function tasksOf(table: unknown, commandsOf: (task: unknown, name: string) => string[]): Tasks {
  return new Map(
    Object.entries(asObject(table)).map(([name, task]) => [name, commandsOf(task, name)]),
  );
}

function listOf(value: unknown): unknown[] {
  return [value ?? []].flat();
}

function textsOf(...values: unknown[]): string[] {
  return values.flatMap(listOf).flatMap((each) => asString(each) ?? []);
}

function packageTasks(text: string): Tasks {
  const scripts = asObject(asObject(parseJsonc(text)).scripts);
  return tasksOf(scripts, (task, name) =>
    textsOf(scripts[`pre${name}`], task, scripts[`post${name}`]),
  );
}

function denoTasks(text: string): Tasks {
  return tasksOf(asObject(parseJsonc(text)).tasks, (task) => [
    ...textsOf(asObject(task).dependencies).map((name) => `deno task ${name}`),
    ...textsOf(task, asObject(task).command),
  ]);
}

function composerTasks(text: string): Tasks {
  return tasksOf(asObject(parseJsonc(text)).scripts, (task) =>
    textsOf(task).map((step) =>
      step.replace(/^@(?=php |composer )/, '').replace(/^@/, 'composer run '),
    ),
  );
}

async function taskfileTasks(text: string): Promise<Tasks> {
  const { parse } = await import('yaml');
  const stepOf = (step: unknown) => {
    const { task, cmd } = asObject(step);
    return typeof task === 'string' ? [`task ${task}`] : textsOf(step, cmd);
  };
  const tasks = tasksOf(asObject(parse(text, { logLevel: 'error' })).tasks, (task) => {
    if (!isObject(task)) return listOf(task).flatMap(stepOf);
    const first = listOf(task.deps).map((each) => (isObject(each) ? each : { task: each }));
    return [...first, ...listOf(task.cmds), task.cmd].flatMap(stepOf);
  });
  return tasks.set('', tasks.get('default') ?? []);
}

async function miseTasks(text: string): Promise<Tasks> {
  const { parse } = await import('smol-toml');
  const calls = (...names: unknown[]) => textsOf(...names).map((name) => `mise run ${name}`);
  return tasksOf(parse(text).tasks, (task) => {
    const { depends, run, depends_post: after } = asObject(task);
    const steps = listOf(run).flatMap((step) => [
      ...textsOf(step),
      ...calls(asObject(step).task, asObject(step).tasks),
    ]);
    return [...calls(depends), ...textsOf(task), ...steps, ...calls(after)];
  });
}

/** Poe's tasks and PDM's scripts. A bare word in a list names another task. */
async function pythonTasks(text: string): Promise<Tasks> {
  const { parse } = await import('smol-toml');
  const { poe, pdm } = asObject(parse(text).tool);
  const table = { ...asObject(asObject(pdm).scripts), ...asObject(asObject(poe).tasks) };
  const stepOf = (step: unknown) => {
    const { cmd, shell, ref = step } = asObject(step);
    const calls = textsOf(ref).map((each) => (each in table ? `poe ${each}` : each));
    return [...calls, textsOf(cmd, shell).join(' ')];
  };
  return tasksOf(table, (task) => {
    if (typeof task === 'string') return [task];
    const { deps, sequence, composite } = asObject(task);
    return [deps, sequence, composite, task].flatMap(listOf).flatMap(stepOf);
  });
}
