import { RemoteRepository } from '../git/http/remote-repository.js';
import type { Catalog } from '../store/catalog.js';
import { SessionReader } from './session-reader.js';

export interface RemoteOptions {
  /** Sent only to the URL's own host, and over plain http only to loopback. */
  token?: string;
  /** The user name that goes with the token, for the hosts that care. */
  username?: string;
  /** Hears of what was skipped. Each is said once. */
  onWarning?: (warning: string) => void;
  /** For the first contact; 20 seconds by default. A transfer gets 30 times as long. */
  timeoutMs?: number;
  /** All that this reader may fetch; 256 MiB by default. It may inflate four times as much. */
  maxBytes?: number;
}

/** A remote's sessions, as they were when it was opened. */
class RemoteReader extends SessionReader {
  constructor(
    private readonly remote: RemoteRepository,
    private readonly opened: Catalog,
  ) {
    super();
  }

  close(): void {
    this.remote.close();
  }

  protected catalog(): Promise<Catalog> {
    this.remote.objects.assertOpen();
    return Promise.resolve(this.opened);
  }
}

/** Opens the sessions that were shared to an http(s) URL. It needs no clone and no git. */
export async function openRemote(url: string, options: RemoteOptions = {}): Promise<SessionReader> {
  const [{ RemoteRepository }, { RemoteSessions }] = await Promise.all([
    import('../git/http/remote-repository.js'),
    import('../sync/remote-sessions.js'),
  ]);
  const warned = new Set<string>();
  const warn = (warning: string) => {
    if (!warned.has(warning)) options.onWarning?.(warning);
    warned.add(warning);
  };
  const remote = await RemoteRepository.connect(url, options);
  return new RemoteReader(remote, await RemoteSessions.catalog(remote, warn));
}
