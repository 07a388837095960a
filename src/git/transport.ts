import { BackstoryError } from '../base/errors.js';
import { firstThatFit } from './command-line.js';
import { DURABLE_WRITES } from './fast-import.js';
import { OBJECT_ID } from './object-reader.js';
import { outwaitPruning } from './pruning.js';
import type { RefUpdate } from './refs.js';
import type { Repository } from './repository.js';
import { splitOutput, tryGit, type GitOptions, type GitResult } from './run.js';

/** Always a URL, never a remote's name, so that its mirror, push and filter settings do not apply. */
export interface Endpoint {
  url: string;
  proxy?: string;
  uploadPack?: string;
  receivePack?: string;
}

export interface Patience {
  /** A person is at the terminal: git may ask for a password, and there is no deadline. */
  interactive: boolean;
  /** For the first contact. A transfer gets `TRANSFER_FACTOR` times as long. */
  timeoutMs: number;
}

/** The remote could not be reached, or would not talk to us at all. */
export class Unreachable extends BackstoryError {
  override name = 'Unreachable';
}

export interface Rejection {
  /** Someone else moved the ref first. */
  isRace: boolean;
  /** What was turned down: this ref, perhaps only the push that it was in, or any push of this user. */
  scope: 'ref' | 'push' | 'user';
  /** In the remote's words. */
  reason: string;
}

/** By object id. A remote may decline to serve what none of its refs points at. */
export type FetchFailures = Map<string, 'invalid' | 'unserved'>;

const TRANSFER_FACTOR = 30;
export const NEVER_PROMPT = {
  GIT_ASKPASS: '',
  SSH_ASKPASS_REQUIRE: 'never',
  GCM_INTERACTIVE: 'never',
};
/** Not any failure of index-pack: a broken connection or a full disk says nothing of the data. */
const BAD_OBJECT = /fsck|did not send all|did not receive expected object/;
const UNSERVED = /(?:not our ref|unadvertised object|no such remote ref) ([0-9a-f]+)/g;
const LOST_RACE =
  /stale info|fetch first|cannot lock|failed to (update|lock|delete)|incorrect old value|already exists|does not exist|but expected/;
/** Git's own verdicts on one ref, among them that of the `update` hook. */
const ABOUT_ONE_REF =
  /^(?:hook declined|funny refname|deny \w+ a hidden ref|non-fast-forward|deletion prohibited)$/;
/** A gateway let git in, and then would not pass on what it sent. */
const REQUEST_REFUSED = /RPC failed; HTTP (?:403|413)\b/;
const USER_DENIED =
  /unable to access .* error: 403|Permission to \S+ denied|permission denied for writing|not allowed to push code to this project/i;

/** The user's own `git fetch` and `git push`, with everything off that would touch their work. */
export class Transport {
  constructor(
    private readonly repository: Repository,
    private readonly endpoint: Endpoint,
    private readonly patience: Patience,
  ) {}

  /** Object ids by full ref name. */
  async list(...patterns: string[]): Promise<Map<string, string>> {
    const args = ['ls-remote', '--refs', ...this.program('upload-pack')];
    const result = await this.run([...args, '--', this.endpoint.url, ...patterns], 1);
    if (result.status !== 0) throw this.unreachable(result);
    const pairs = splitOutput(result.stdout).map((line) => line.split('\t'));
    return new Map(
      pairs.flatMap(([oid = '', ref]) => (ref && OBJECT_ID.test(oid) ? [[ref, oid]] : [])),
    );
  }

  /**
   * Brings the objects and moves no ref. Returns the ids that are malformed or were not given.
   * `known` are commits that the remote probably has; no others are mentioned to it.
   */
  async fetch(oids: readonly string[], known: readonly string[] = []): Promise<FetchFailures> {
    if (oids.length === 0) return new Map();
    await outwaitPruning(this.repository);
    const tips = known.map((oid) => `--negotiation-tip=${oid}`);
    const args = [
      ...['fetch', '--quiet', '--stdin', '--refmap=', '--no-write-fetch-head', '--no-tags'],
      ...['--no-auto-gc', '--no-write-commit-graph', '--no-prune', '--no-recurse-submodules'],
      ...firstThatFit(tips, (argument) => [argument]),
      ...this.program('upload-pack'),
    ];
    const negotiation = `fetch.negotiationAlgorithm=${known.length > 0 ? 'consecutive' : 'noop'}`;
    const result = await this.run([...args, '--', this.endpoint.url], TRANSFER_FACTOR, {
      // One malformed object in the user's repository would fail their own fsck and gc.
      config: [...DURABLE_WRITES, 'fetch.fsckObjects=true', negotiation],
      input: oids.map((oid) => `${oid}\n`).join(''),
    });
    if (result.status === 0) return new Map();

    const named = new Set([...result.stderr.matchAll(UNSERVED)].map(([, oid]) => oid));
    const rest = oids.filter((oid) => !named.has(oid));
    if (rest.length < oids.length) {
      const failures = await this.fetch(rest, known);
      for (const oid of oids) if (named.has(oid)) failures.set(oid, 'unserved');
      return failures;
    }
    if (!BAD_OBJECT.test(result.stderr)) throw this.unreachable(result);
    if (oids.length === 1) return new Map(oids.map((oid) => [oid, 'invalid']));
    const half = Math.ceil(oids.length / 2);
    const first = await this.fetch(oids.slice(0, half), known);
    return new Map([...first, ...(await this.fetch(oids.slice(half), known))]);
  }

  /** Moves each ref only from the value given. Returns those that did not move. See `firstToPush`. */
  async push(updates: readonly RefUpdate[]): Promise<Map<string, Rejection>> {
    const args = [
      ...['push', '--porcelain', '--no-verify', '--no-follow-tags', '--recurse-submodules=no'],
      ...['--no-signed', '--no-force-if-includes', ...this.program('receive-pack')],
      ...updates.map(leaseOf),
      ...['--', this.endpoint.url, ...updates.map(refspecOf)],
    ];
    const config = ['push.pushOption=', 'push.negotiate=false'];
    const result = await this.run(args, TRANSFER_FACTOR, { config });
    const lines = splitOutput(result.stdout)
      .map((line) => line.split('\t'))
      .filter((fields) => fields.length === 3);
    const said = remoteWords(result.stderr);
    if (lines.length < updates.length) {
      const refusal = outrightRefusal(result.stderr, said);
      if (!refusal) throw this.unreachable(result);
      return new Map(updates.map(({ ref }) => [ref, refusal]));
    }

    const rejections = new Map<string, Rejection>();
    for (const [flag, refspec = '', summary = ''] of lines) {
      if (flag !== '!') continue;
      const verdict = /\((.*)\)/.exec(summary)?.[1] ?? summary;
      rejections.set(refspec.slice(refspec.indexOf(':') + 1), rejectionOf(verdict, said));
    }
    return rejections;
  }

  private program(name: 'upload-pack' | 'receive-pack'): string[] {
    const path = name === 'upload-pack' ? this.endpoint.uploadPack : this.endpoint.receivePack;
    return path ? [`--${name}=${path}`] : [];
  }

  private run(args: string[], timeFactor: number, options: GitOptions = {}): Promise<GitResult> {
    const { interactive, timeoutMs } = this.patience;
    const { proxy } = this.endpoint;
    return tryGit(this.repository.directory, args, {
      ...options,
      config: [...(options.config ?? []), ...(proxy === undefined ? [] : [`http.proxy=${proxy}`])],
      env: interactive
        ? { GIT_TERMINAL_PROMPT: process.env.GIT_TERMINAL_PROMPT ?? '1' }
        : NEVER_PROMPT,
      deadlineMs: interactive ? undefined : timeoutMs * timeFactor,
    });
  }

  private unreachable({ stderr, timedOut }: GitResult): Unreachable {
    if (timedOut) return new Unreachable('it did not answer in time');
    const [cause = 'git gave no reason'] = splitOutput(stderr).filter(
      (line) => !/^(warning|hint):/i.test(line),
    );
    return new Unreachable(withoutCredentials(cause.replace(/^(fatal|error|remote): /, '').trim()));
  }
}

/** As many of the first updates as one push can name. */
export function firstToPush(updates: readonly RefUpdate[]): RefUpdate[] {
  return firstThatFit(updates, (update) => [leaseOf(update), refspecOf(update)]);
}

/** Whether a rejection's reason says that this user may only read. */
export function deniesUser(reason: string): boolean {
  return USER_DENIED.test(reason);
}

function leaseOf({ ref, from = '' }: RefUpdate): string {
  return `--force-with-lease=${ref}:${from}`;
}

function refspecOf({ ref, to = '' }: RefUpdate): string {
  return `${to}:${ref}`;
}

function rejectionOf(verdict: string, said: readonly string[]): Rejection {
  const isRace = LOST_RACE.test(verdict);
  const reason = [verdict, ...said].join('\n');
  if (isRace || ABOUT_ONE_REF.test(verdict)) return { isRace, scope: 'ref', reason };
  return { isRace, scope: deniesUser(reason) ? 'user' : 'push', reason };
}

/** The remote was reached, and said no without a word on any ref. */
function outrightRefusal(stderr: string, said: readonly string[]): Rejection | undefined {
  const line = splitOutput(stderr).findLast(
    (each) => deniesUser(each) || REQUEST_REFUSED.test(each),
  );
  if (line === undefined) return undefined;
  const cause = line.replace(/^(?:fatal|error|remote): /i, '').trim();
  const reason = withoutCredentials([...new Set([cause, ...said])].join('\n'));
  return { isRace: false, scope: deniesUser(line) ? 'user' : 'push', reason };
}

function remoteWords(stderr: string): string[] {
  return splitOutput(stderr)
    .filter((line) => line.startsWith('remote:'))
    .map((line) => line.slice('remote:'.length).trim())
    .filter((line) => !/^(?:error:)?$/.test(line));
}

/** Over HTTP the user name alone can be a token. */
export function withoutCredentials(text: string): string {
  return text
    .replace(/\b(https?:\/\/)[^/\s]*@/gi, '$1')
    .replace(/(:\/\/[^/\s:@]*):[^/\s]*@/g, '$1@');
}
