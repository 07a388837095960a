import { type Command } from '../shell/dialect.js';
import { parseCommand } from '../shell/parse.js';

export interface PullRequestCommand {
  base?: string;
  head?: string;
  /** Where it runs, from where the whole command starts. */
  directory: string;
}

const PROGRAMS = [
  { program: 'gh', noun: 'pr', base: ['--base', '-B'], head: ['--head', '-H'] },
  { program: 'glab', noun: 'mr', base: ['--target-branch', '-b'], head: ['--source-branch', '-s'] },
];
const CHANGES_BRANCH = ['checkout', 'switch', 'commit', 'merge', 'cherry-pick', 'rebase'];

/** Undefined unless the command opens a pull request from the repository as it is now. */
export function pullRequestIn(command: Command): PullRequestCommand | undefined {
  for (const { program, args, directory = '' } of parseCommand(command)) {
    // What would be judged is not what the pull request will hold.
    if (program === 'git' && CHANGES_BRANCH.includes(args[0] ?? '')) return undefined;
    const known = PROGRAMS.find((each) => each.program === program && args.includes(each.noun));
    if (
      !known ||
      !/^(create|new)$/.test(args[args.indexOf(known.noun) + 1] ?? '') ||
      args.includes('--help')
    )
      continue;
    const words = args.flatMap((arg) => (arg.startsWith('--') ? arg.split(/=(.*)/s, 2) : arg));
    const valueOf = (flags: string[]) =>
      words.find((_, position) => flags.includes(words[position - 1] ?? ''));
    return { base: valueOf(known.base), head: valueOf(known.head)?.replace(/^.*:/, ''), directory };
  }
  return undefined;
}
