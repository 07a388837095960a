import { randomUUID } from 'node:crypto';
import { posix } from 'node:path';
import { text } from 'node:stream/consumers';
import type { Exporter } from '../agents/foreign/sandbox-home.js';
import { ProgramFailed } from '../base/child-output.js';
import { BackstoryError } from '../base/errors.js';
import { distinct } from '../base/groups.js';
import { runEngine } from './engine-program.js';
import type { OpenCheckout, SandboxFile } from './sandbox.js';
import { filesInTar } from './tar-files.js';

/** An engine may print lines of its own, such as that it has started the sandbox. */
const ANSWER = 'answer:';

const FIND_CHECKOUTS = `
for start in "$PWD" "$@"; do
  while [ ! -e "$start/.git" ] && [ "$start" != / ]; do start=$(dirname "$start"); done
  if [ -e "$start/.git" ]; then printf '${ANSWER}%s\\n' "$start"; fi
done`;

const PREPARE_CHECKOUT = `
cd "$1" && index=$(git rev-parse --git-path index) || exit 2
if [ -e "$index" ]; then cp -p "$index" "$2" || exit 2; fi
echo "${ANSWER}$(ls "$(git rev-parse --git-common-dir)/backstory/spool" 2>/dev/null | grep -vc '[.]start[.]')"`;

const RUN_GIT = `
cd "$1" || exit 2
export GIT_INDEX_FILE="$2" GIT_OPTIONAL_LOCKS=0
shift 2
exec git -c core.hooksPath=/dev/null -c core.fsmonitor=false "$@"`;

/** Commands in a running sandbox. `docker exec` and `sbx exec` take the same arguments. */
export class SandboxShell {
  constructor(
    private readonly program: string,
    private readonly name: string,
  ) {}

  async home(): Promise<string[]> {
    return this.ask(`printf '${ANSWER}%s\\n' "$HOME"`);
  }

  async *files(folder: string): AsyncGenerator<SandboxFile> {
    const script = 'if [ -e "$1/$2" ]; then cd "$1" && LC_ALL=C exec tar -cf - "$2"; fi';
    try {
      yield* filesInTar(this.run(script, [posix.dirname(folder), posix.basename(folder)]));
    } catch (error) {
      // The agent is still at work, and the archive has what it had written.
      const complaints = error instanceof ProgramFailed ? error.stderr.trim().split('\n') : [''];
      if (!complaints.every((line) => line.endsWith('changed as we read it'))) throw error;
    }
  }

  async checkouts(directories: readonly string[]): Promise<string[]> {
    const absolute = directories.filter((directory) => directory.startsWith('/'));
    return distinct(await this.ask(FIND_CHECKOUTS, absolute));
  }

  async openCheckout(root: string): Promise<OpenCheckout> {
    const index = `/tmp/backstory-${randomUUID()}.index`;
    const [waiting] = await this.ask(PREPARE_CHECKOUT, [root, index]);
    return {
      run: (args, input) => this.run(RUN_GIT, [root, index, ...args], input),
      waiting: Number(waiting),
      close: async () => {
        await this.ask('rm -f "$1"', [index]);
      },
    };
  }

  async *exports(exporter: Exporter, checkouts: readonly string[]): AsyncGenerator<SandboxFile> {
    const used = await this.ask(`if [ -d "$HOME/$1" ]; then echo ${ANSWER}; fi`, [exporter.folder]);
    if (used.length === 0) return;
    const seen = new Set<string>();
    for (const root of checkouts.length > 0 ? checkouts : ['.']) {
      const listing = await text(this.run(`cd "$1" && ${exporter.list}`, [root]));
      const ids = exporter.idsIn(listing);
      if (!ids) throw new BackstoryError(`"${exporter.list}" printed no list of sessions`);
      for (const id of ids.filter((each) => !seen.has(each))) {
        seen.add(id);
        const print = `cd "$2" || exit; ${exporter.print}`;
        yield { path: `${id}.json`, open: () => this.run(print, [id, root]) };
      }
    }
  }

  private async ask(script: string, args: readonly string[] = []): Promise<string[]> {
    const lines = (await text(this.run(script, args))).split('\n');
    return lines.filter((line) => line.startsWith(ANSWER)).map((line) => line.slice(ANSWER.length));
  }

  /** Names from the sandbox reach a script as arguments, never as part of its text. */
  private run(script: string, args: readonly string[], input?: string) {
    const flags = input === undefined ? [] : ['-i'];
    const command = ['sh', '-c', script, 'sh', ...args];
    return runEngine(this.program, ['exec', ...flags, this.name, ...command], input);
  }
}
