import { getRemoteInfo2, type GitHttpRequest } from 'isomorphic-git';
import { Readable } from 'node:stream';
import { BackstoryError } from '../../base/errors.js';
import type { Address } from './address.js';
import { NotServed } from './failures.js';
import { HttpClient } from './http-client.js';

/** Git's pkt-line framing: four hex digits of length, which count themselves, then the data. */

export const FLUSH = '0000';
export const DELIMITER = '0001';

const HEADER_BYTES = 4;

export function packet(line: string): string {
  const length = HEADER_BYTES + Buffer.byteLength(line) + 1;
  return `${length.toString(16).padStart(HEADER_BYTES, '0')}${line}\n`;
}

/** The data of each packet. `isWhole` is false when the answer was cut short, or is not git's. */
export function splitPackets(answer: Buffer): { packets: Buffer[]; isWhole: boolean } {
  const packets: Buffer[] = [];
  let header = '';
  for (let start = 0; start < answer.length;) {
    header = answer.toString('latin1', start, start + HEADER_BYTES);
    const end = start + Math.max(HEADER_BYTES, parseInt(header, 16));
    if (!/^[0-9a-f]{4}$/.test(header) || end > answer.length) return { packets, isWhole: false };
    if (end > start + HEADER_BYTES) packets.push(answer.subarray(start + HEADER_BYTES, end));
    start = end;
  }
  return { packets, isWhole: header === FLUSH };
}

export interface Limits {
  /** For the first contact. A transfer gets `TRANSFER_FACTOR` times as long. */
  timeoutMs: number;
  maxBytes: number;
}

/** What comes with an object: its ancestors too, all that its tree holds, or nothing. */
export type Extent = 'history' | 'tree' | 'alone';

type Greeting = Awaited<ReturnType<typeof getRemoteInfo2>>;

const TRANSFER_FACTOR = 30;
const PACK_BAND = 1;
const ERROR_BAND = 3;
/** We negotiate nothing, but Azure DevOps refuses a client that does not name `multi_ack`. */
const OLD_CAPABILITIES = [
  'multi_ack',
  'multi_ack_detailed',
  'side-band-64k',
  'ofs-delta',
  'no-progress',
];
const SHA1 = /^[0-9a-f]{40}$/;
/** Some hosts speak the git protocol only to a client whose name starts like this. */
const COMMON_HEADERS = { 'user-agent': 'git/backstory' };

/**
 * A remote's `git upload-pack`, in protocol 2 or the older one. isomorphic-git's own `fetch` takes
 * one ref at a time, lists all refs for each, cannot ask for a commit id and fails without a HEAD.
 */
export class UploadPack {
  private constructor(
    private readonly http: HttpClient,
    private readonly address: Address,
    private readonly limits: Limits,
    private readonly greeting: Greeting,
  ) {}

  static async connect(address: Address, limits: Limits): Promise<UploadPack> {
    const { url } = address;
    const http = new HttpClient(address);
    const request = async (asked: GitHttpRequest) => {
      const headers = { ...COMMON_HEADERS, ...asked.headers };
      const answer = await http.send({ path: asked.url.slice(url.length), headers, ...limits });
      if (!splitPackets(answer).isWhole) throw notGit(url);
      return { url, statusCode: 200, statusMessage: 'OK', headers: {}, body: inOnePiece(answer) };
    };
    const greeting = await getRemoteInfo2({ http: { request }, url }).catch((error: unknown) => {
      throw error instanceof BackstoryError ? error : notGit(url);
    });
    if (greeting.capabilities['object-format'] === 'sha256') {
      throw new BackstoryError(
        `${url} is a SHA-256 repository, which the remote reader cannot read.`,
        'Clone it and run: backstory sync',
      );
    }
    return new UploadPack(http, address, limits, greeting);
  }

  /** Object ids by full name, for the refs that start with one of the prefixes. */
  async listRefs(prefixes: readonly string[]): Promise<Map<string, string>> {
    const refs = this.greeting.refs ?? (await this.askForRefs(prefixes));
    const wanted = refs.filter(
      ({ ref, oid }) => SHA1.test(oid) && prefixes.some((prefix) => ref.startsWith(prefix)),
    );
    return new Map(wanted.map(({ ref, oid }) => [ref, oid]));
  }

  /** A pack that rests on no other. Throws `NotServed`. */
  async fetchPack(oids: readonly string[], extent: Extent, maxBytes: number) {
    const { protocolVersion, capabilities } = this.greeting;
    const depth = extent === 'history' || !this.can('shallow') ? [] : ['deepen 1'];
    const filter = extent === 'alone' ? ['filter tree:0'] : [];
    const wants = oids.map((oid) => `want ${oid}`);
    let request: string;
    if (protocolVersion === 2) {
      request = command('fetch', [
        'ofs-delta',
        'no-progress',
        ...wants,
        ...depth,
        ...filter,
        'done',
      ]);
    } else {
      const used = OLD_CAPABILITIES.filter((name) => capabilities[name]);
      const first = [wants[0], ...used].join(' ');
      request = [first, ...wants.slice(1), ...depth].map(packet).join('') + FLUSH + packet('done');
    }
    const timeoutMs = this.limits.timeoutMs * TRANSFER_FACTOR;
    const packets = await this.ask(request, { timeoutMs, maxBytes });
    return Buffer.concat(
      packets.flatMap((data) => (data[0] === PACK_BAND ? data.subarray(1) : [])),
    );
  }

  abort(reason: BackstoryError): void {
    this.http.abort(reason);
  }

  /** An older server gives out only what its refs point at. */
  get servesAnyObject(): boolean {
    return this.greeting.protocolVersion === 2;
  }

  can(feature: 'shallow' | 'filter'): boolean {
    const { capabilities } = this.greeting;
    return (
      capabilities[feature] === true || String(capabilities.fetch).split(' ').includes(feature)
    );
  }

  private async askForRefs(prefixes: readonly string[]) {
    const filters = prefixes.map((prefix) => `ref-prefix ${prefix}`);
    return (await this.ask(command('ls-refs', filters), this.limits)).map((data) => {
      const [oid = '', ref = ''] = data.toString().trimEnd().split(' ');
      return { ref, oid };
    });
  }

  private async ask(request: string, limits: Limits): Promise<Buffer[]> {
    const { url, secret } = this.address;
    const headers = {
      ...COMMON_HEADERS,
      ...(this.greeting.protocolVersion === 2 && { 'git-protocol': 'version=2' }),
      'content-type': 'application/x-git-upload-pack-request',
      accept: 'application/x-git-upload-pack-result',
    };
    const body = Buffer.from(request);
    const answer = await this.http.send({ path: '/git-upload-pack', headers, body, ...limits });
    const { packets, isWhole } = splitPackets(answer);
    const said = packets.map(complaintIn).find((words) => words !== undefined);
    if (said !== undefined) {
      throw new NotServed(`${url} refused: ${secret ? said.replaceAll(secret, '***') : said}`);
    }
    if (!isWhole) throw new NotServed(`${url} broke off its answer.`, 'Try again later.');
    return packets;
  }
}

function command(name: string, args: readonly string[]): string {
  return packet(`command=${name}`) + DELIMITER + args.map(packet).join('') + FLUSH;
}

function complaintIn(data: Buffer): string | undefined {
  if (data[0] === ERROR_BAND) return data.toString('utf8', 1).trim();
  return data.toString('latin1', 0, 4) === 'ERR ' ? data.toString('utf8', 4).trim() : undefined;
}

function inOnePiece(answer: Buffer): AsyncIterableIterator<Uint8Array> {
  return Readable.from([answer])[Symbol.asyncIterator]();
}

function notGit(url: string): BackstoryError {
  return new BackstoryError(
    `${url} does not answer as a git repository does.`,
    'Give the URL that you would give to git clone.',
  );
}
