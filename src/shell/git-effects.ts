import { wordSet } from '../base/text.js';
import { textOf, type Command } from './dialect.js';
import { parseCommand } from './parse.js';
import { isRooted } from './paths.js';
import type { Segment } from './segment.js';

/** What a command's calls of git do to the work in the checkout. */

const MOVES_WORK = wordSet('add commit checkout switch restore stash reset merge rebase pull');

/** It moves the work on or puts it aside, so what runs afterwards runs on other code. */
export function movesWork(command: Command): boolean {
  return gitCalls(command).some(({ args }) => MOVES_WORK.has(args[0] ?? ''));
}

/** It takes back edits or a commit. A plain `git checkout <name>` may only switch branches. */
export function takesWorkBack(command: Command): boolean {
  return gitCalls(command).some((call) => {
    const [action, ...rest] = call.args;
    if (action === 'checkout') return rest.includes('--') || rest.includes('.');
    return action === 'revert' || discardedIn(call).length > 0;
  });
}

/** Tells the files whose uncommitted edits it throws away. */
export function discardedBy(command: Command): (path: string) => boolean {
  const targets = gitCalls(command)
    .filter(({ directory = '' }) => !isRooted(directory))
    .flatMap(discardedIn);
  return (path) =>
    targets.some((target) => target === '' || path === target || path.startsWith(`${target}/`));
}

function gitCalls(command: Command): Segment[] {
  if (!/git/i.test(textOf(command))) return [];
  return parseCommand(command).filter(({ program }) => program === 'git');
}

/** Files and folders. The empty path is the whole checkout. */
function discardedIn({ args: [action, ...rest], directory = '' }: Segment): string[] {
  if (action === 'reset') return rest.includes('--hard') ? [''] : [];
  const restores = action === 'checkout' || (action === 'restore' && !rest.includes('--staged'));
  const paths = restores ? rest.filter((word) => !word.startsWith('-')) : [];
  return paths.map((path) =>
    `${directory}/${path}`
      .split('/')
      .filter((name) => name !== '' && name !== '.')
      .join('/'),
  );
}
