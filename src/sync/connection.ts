import { BackstoryError } from '../base/errors.js';
import { remoteNamed, timeoutMs, type Remote } from '../config/remotes.js';
import type { GitConfig, Repository } from '../git/repository.js';
import { Transport, withoutCredentials } from '../git/transport.js';
import { BRANCH_NAMESPACE, NAMESPACE } from '../store/layout.js';
import { copyNamespace, refSetIn } from '../store/ref-set.js';

/** What a remote holds of ours, at one moment. */
export interface Listing {
  /** Where its refs lie. */
  namespace: string;
  /** By full name. */
  refs: Map<string, string>;
  /** The tips of its code's branches, where the user shares only what is pushed. */
  code?: string[];
}

/** One remote of one clone. */
export class Connection {
  readonly transport: Transport;
  /** Fit to be shown and stored. */
  readonly url: string;
  /** Where our copies of its refs lie. */
  readonly copies: string;
  /** Only in a dry run, which cannot set them aside. */
  hasCopiesOfAnotherUrl = false;

  constructor(
    readonly repository: Repository,
    public git: GitConfig,
    public remote: Remote,
    interactive = false,
    /** The user has just agreed to one push, whatever the config says. */
    private readonly isOneOff = false,
  ) {
    const { endpoint, name, lapsed } = remote;
    if (!endpoint) {
      throw new BackstoryError(
        lapsed ?? `There is no remote named ${name}.`,
        'See them with: git remote -v',
      );
    }
    this.transport = new Transport(repository, endpoint, {
      interactive,
      timeoutMs: timeoutMs(git),
    });
    this.url = withoutCredentials(endpoint.url);
    this.copies = copyNamespace(name);
  }

  /** While we waited, the user may have made a session private, or withdrawn consent. */
  async rereadConfig(): Promise<void> {
    this.git = await this.repository.config();
    const { consent, endpoint, fetchedFrom } = remoteNamed(this.git, this.remote.name);
    const mayPush = this.remote.consent && endpoint?.url === this.remote.endpoint?.url;
    const current = this.isOneOff ? (consent ?? this.remote.consent) : consent;
    this.remote = { ...this.remote, fetchedFrom, consent: mayPush ? current : undefined };
  }

  withoutForeignCopies(refs: ReadonlyMap<string, string>): Map<string, string> {
    const isForeign = (ref: string) =>
      this.hasCopiesOfAnotherUrl && ref.startsWith(`${this.copies}/`);
    return new Map([...refs].filter(([ref]) => !isForeign(ref)));
  }

  async list(): Promise<Listing> {
    const { asBranches = false, pushedOnly } = this.remote.consent ?? {};
    const branches = pushedOnly ? 'refs/heads' : BRANCH_NAMESPACE;
    const refs = await this.transport.list(`${NAMESPACE}/*`, `${branches}/*`);
    const code = [...refs].filter(
      ([ref]) => ref.startsWith('refs/heads/') && !ref.startsWith(`${BRANCH_NAMESPACE}/`),
    );
    return { ...listingOf(refs, asBranches), code: code.map(([, oid]) => oid) };
  }

  /** A host makes the first branch that it is sent the default one. */
  async hasBranchOfItsOwn(): Promise<boolean> {
    const branches = [...(await this.transport.list('refs/heads/*')).keys()];
    return branches.some((ref) => !ref.startsWith(`${BRANCH_NAMESPACE}/`));
  }
}

/** The layout that the remote already has wins over what was asked for, so a team never splits. */
export function listingOf(refs: ReadonlyMap<string, string>, asBranches: boolean): Listing {
  const inUse = [NAMESPACE, BRANCH_NAMESPACE].find((candidate) => {
    const { sessions, archives, index, memory, tombstones } = refSetIn(refs, candidate);
    return sessions.size + archives.size > 0 || (index ?? memory ?? tombstones) !== undefined;
  });
  const namespace = inUse ?? (asBranches ? BRANCH_NAMESPACE : NAMESPACE);
  return { namespace, refs: new Map([...refs].filter(([ref]) => ref.startsWith(`${namespace}/`))) };
}
