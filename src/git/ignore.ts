import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, posix } from 'node:path';
import { GitError } from '../base/errors.js';
import { BatchProcess, type AnswerParser } from './batch-process.js';
import { tryGit } from './run.js';

const FIELDS_PER_ANSWER = 4;
const PATTERN_FIELD = 2;

/** An answer is source, line, pattern and path. A pattern that starts with `!` un-ignores. */
const parseAnswer: AnswerParser<boolean> = (bytes) => {
  let pattern = '';
  let start = 0;
  for (let field = 0; field < FIELDS_PER_ANSWER; field++) {
    const end = bytes.indexOf(0, start);
    if (end < 0) return { needs: bytes.length + 1 };
    if (field === PATTERN_FIELD) pattern = bytes.toString('utf8', start, end);
    start = end + 1;
  }
  return { answer: pattern !== '' && !pattern.startsWith('!'), length: start };
};

/** Tells which paths of a checkout git ignores, whether or not they still exist. */
export class IgnoreChecker {
  private readonly process: BatchProcess<boolean>;
  private readonly known = new Map<string, Promise<boolean>>();
  private tracked: Promise<Set<string>> | undefined;

  constructor(private readonly workTree: string) {
    // With the index, git stops at the first path inside a submodule.
    const args = ['check-ignore', '--no-index', '--stdin', '-z', '--verbose', '--non-matching'];
    this.process = new BatchProcess(workTree, args, parseAnswer);
  }

  isIgnored(path: string): Promise<boolean> {
    let answer = this.known.get(path);
    if (!answer) {
      answer = this.check(path);
      this.known.set(path, answer);
    }
    return answer;
  }

  close(): void {
    this.process.close();
  }

  async isTrackedDespitePattern(path: string): Promise<boolean> {
    this.tracked ??= this.listTrackedDespitePattern();
    return (await this.tracked).has(path);
  }

  private async check(path: string): Promise<boolean> {
    return (await this.matchesPattern(path)) && !(await this.isTrackedDespitePattern(path));
  }

  async matchesPattern(path: string): Promise<boolean> {
    // The leading ./ keeps a name that starts with a colon from being read as pathspec magic.
    const literal = `./${path.replaceAll('\0', '')}`;
    try {
      return await this.process.ask(`${literal}\0`);
    } catch (error) {
      if (!(error instanceof GitError)) throw error;
      // One path that git refuses fails all that were waiting. Alone, only "no" counts as no.
      const alone = await tryGit(this.workTree, ['check-ignore', '--no-index', '-q', literal]);
      return alone.status !== 1;
    }
  }

  private async listTrackedDespitePattern(): Promise<Set<string>> {
    const args = ['ls-files', '-z', '--cached', '--ignored', '--exclude-standard'];
    return new Set((await tryGit(this.workTree, args)).stdout.split('\0'));
  }
}

export interface IgnoreRules {
  /** The text of each `.gitignore`, by its path. */
  ignores: Readonly<Record<string, string>>;
  /** What `core.excludesFile` and `info/exclude` say, in that order. */
  exclude: string;
}

/** Has git apply the rules of an earlier moment, in a scratch checkout that holds nothing else. */
export class FormerIgnoreChecker {
  private readonly root = mkdtempSync(join(tmpdir(), 'backstory-ignore-'));
  private readonly unwritten: Map<string, string>;
  private readonly checker: IgnoreChecker;

  constructor({ ignores, exclude }: IgnoreRules, ignoresCase = 'false') {
    this.unwritten = new Map(Object.entries(ignores));
    for (const folder of ['objects', 'refs'])
      mkdirSync(join(this.root, '.git', folder), { recursive: true });
    this.write('.git/HEAD', 'ref: refs/heads/main\n');
    this.write('.git/config', `[core]\nignorecase = ${ignoresCase}\n`);
    this.write('.git/info/exclude', exclude);
    this.checker = new IgnoreChecker(this.root);
  }

  matchesPattern(path: string): Promise<boolean> {
    for (let folder = path; folder !== posix.dirname(folder);) {
      folder = posix.dirname(folder);
      const file = posix.join(folder, '.gitignore');
      const text = this.unwritten.get(file);
      if (text !== undefined) this.write(file, text);
      this.unwritten.delete(file);
    }
    return this.checker.matchesPattern(path);
  }

  close(): void {
    this.checker.close();
    rmSync(this.root, { recursive: true, force: true, maxRetries: 3 });
  }

  private write(path: string, text: string): void {
    mkdirSync(dirname(join(this.root, path)), { recursive: true });
    writeFileSync(join(this.root, path), text);
  }
}
