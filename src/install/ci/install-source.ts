/** Where a CI job gets Backstory. Each source names its content, by a commit or a hash. */
import { readFileSync, realpathSync, statSync } from 'node:fs';
import { isAbsolute, relative, resolve, sep } from 'node:path';
import { fileURLToPath } from 'node:url';
import { BackstoryError, UsageError } from '../../base/errors.js';
import { shortHash } from '../../base/hash.js';
import { httpFetch, whyFetchFailed } from '../../base/http.js';

export interface InstallSource {
  kind: 'git' | 'url' | 'file';
  /** An address that git or curl takes, or a path from the repository's root. */
  place: string;
  /** A whole commit id, or the tarball's SHA-256. */
  pin: string;
}

/** Nothing that ends a quotation or a line, or that a CI system would expand. */
const INERT = /^[\p{L}\p{M}\p{N} ._~:/@%+=,#?&()[\]-]+$/u;
const COMMIT = /^(?:[0-9a-f]{40}|[0-9a-f]{64})$/;
const CHECKSUM = /^sha256=([0-9a-f]{64})$/;
const TARBALL = /\.(?:tgz|tar\.gz)(?:\?|$)/i;
const SCP_ADDRESS = /^[\w.-]+@[a-z\d][\w.-]*:(?!\/\/)[^@]+$/i;
const SECRET_PARAMETER = /token|sig|key|secret|pass|credential|auth|jwt/i;
const HOSTS = new Map([
  ['github', 'github.com'],
  ['gitlab', 'gitlab.com'],
  ['bitbucket', 'bitbucket.org'],
]);
const DOWNLOAD_MS = 60_000;
const FORMS =
  'Give a git URL that ends in #<commit>, or the path or URL of a .tgz file that "npm pack" made in a clone of Backstory.';

/** From `--install-from`. A tarball is read, or downloaded, to take its hash. */
export async function pinSource(given: string, from: { cwd: string; workTree: string }) {
  const source = parseSource(given);
  if (source.kind === 'git' || (source.kind === 'url' && source.pin)) return source;
  const place = source.kind === 'file' ? inRepository(source.place, from) : source.place;
  const bytes =
    source.kind === 'file' ? readFileSync(resolve(from.workTree, place)) : await download(place);
  if (bytes[0] !== 0x1f || bytes[1] !== 0x8b)
    throw new UsageError(`${source.place} is not a packed file.`, FORMS);
  const pin = shortHash(bytes, 64);
  if (source.pin && source.pin !== pin)
    throw new UsageError(`${source.place} has the SHA-256 ${pin}, and not the one given.`);
  return { kind: source.kind, place, pin };
}

/** As `--install-from` takes it. */
export function sourceText({ kind, place, pin }: InstallSource): string {
  if (kind !== 'git') return `${place}#sha256=${pin}`;
  return `${place.includes('://') && !place.startsWith('git:') ? 'git+' : ''}${place}#${pin}`;
}

/** From a workflow that is there already. Undefined unless it is pinned. */
export function pinnedSourceIn(text: string): InstallSource | undefined {
  try {
    const source = parseSource(text);
    return source.pin ? source : undefined;
  } catch (error) {
    if (error instanceof UsageError) return undefined;
    throw error;
  }
}

/** A tarball's `pin` is empty when none was given. Until a value is known to hold no secret, no error repeats it. */
function parseSource(given: string): InstallSource {
  const text = given.trim();
  const mark = text.includes('#') ? text.lastIndexOf('#') : text.length;
  const [place, fragment] = [addressOf(text.slice(0, mark)), text.slice(mark + 1).toLowerCase()];
  const url = /^[a-z]+:\/\//i.test(place) ? checkedUrl(place) : undefined;
  if (text === '') throw new UsageError('--install-from is empty.', FORMS);
  requireInert(`${place}${fragment}`);

  const isWeb = url?.protocol === 'https:' || url?.protocol === 'http:';
  const checksum = CHECKSUM.exec(fragment)?.[1];
  if (TARBALL.test(place) || checksum) {
    if (fragment && !checksum)
      throw new UsageError('A tarball is pinned as #sha256=<64 hex digits>.', 'Or leave that out.');
    if (url && !isWeb) throw new UsageError('A tarball needs a path, or an http(s) URL.');
    return { kind: url ? 'url' : 'file', place, pin: checksum ?? '' };
  }
  if (!url && !SCP_ADDRESS.test(place)) {
    throw new UsageError(
      "--install-from is neither a git URL nor a tarball. Backstory is in no registry, so a package of that name would be a stranger's.",
      FORMS,
    );
  }
  if (!COMMIT.test(fragment)) {
    throw new UsageError(
      fragment
        ? `"${fragment}" is not a whole commit id. A branch or a tag can be moved to other code.`
        : `${place} names no commit, so the job would run whatever is there at the time.`,
      `End the URL in #<commit>. To see the ids, run: git ls-remote ${place}`,
    );
  }
  return { kind: 'git', place, pin: fragment };
}

/** Turns npm's ways to write an address into git's, and a tarball's `file:` into a path. */
function addressOf(typed: string): string {
  const [, host = '', path = ''] = /^([a-z]+):([\w./-]+)$/.exec(typed) ?? [];
  if (HOSTS.has(host)) return `https://${HOSTS.get(host) ?? ''}/${path.replace(/\.git$/, '')}.git`;
  if (typed.startsWith('file:') && TARBALL.test(typed))
    return typed.startsWith('file:///') ? fileURLToPath(typed) : typed.slice('file:'.length);
  const address = typed
    .replace(/^git\+/, '')
    .split(sep)
    .join('/');
  const afterSsh = address.replace(/^ssh:\/\//, '');
  return SCP_ADDRESS.test(afterSsh) && !/:\d+\//.test(afterSsh) ? afterSsh : address;
}

function checkedUrl(place: string): URL {
  if (!URL.canParse(place) || !/^(?:https?|ssh|git|file):/.test(place))
    throw new UsageError('--install-from is not a URL that git or curl can fetch.', FORMS);
  const url = new URL(place);
  const hasUser = url.username !== '' && url.protocol !== 'ssh:';
  const hasKey = [...url.searchParams.keys()].some((name) => SECRET_PARAMETER.test(name));
  if (!hasUser && !hasKey && url.password === '') return url;
  throw new UsageError(
    'The URL holds a credential, which would be committed with the workflow.',
    'Take it out. If the source is private, commit the packed file and give its path.',
  );
}

function requireInert(text: string): void {
  if (INERT.test(text)) return;
  const odd = Array.from(text).find((character) => !INERT.test(character));
  throw new UsageError(
    `--install-from has the character ${JSON.stringify(odd ?? '')}, which is not safe in a workflow.`,
    'Rename the file, or percent-encode the URL.',
  );
}

function inRepository(typed: string, { cwd, workTree }: { cwd: string; workTree: string }): string {
  const absolute = resolve(cwd, typed);
  if (!statSync(absolute, { throwIfNoEntry: false })?.isFile())
    throw new UsageError(`There is no file ${typed}.`, FORMS);
  const path = relative(realpathSync(workTree), realpathSync(absolute)).split(sep).join('/');
  if (isAbsolute(path) || /^(?:\.\.|\.git)\//.test(path)) {
    throw new UsageError(
      `${typed} is outside the repository's files, so the job will not have it.`,
      'Copy it in, or give a URL for it.',
    );
  }
  requireInert(path);
  return path;
}

async function download(url: string): Promise<Buffer> {
  try {
    const response = await httpFetch(url, { signal: AbortSignal.timeout(DOWNLOAD_MS) });
    if (!response.ok) throw new Error(`status ${response.status}`);
    return Buffer.from(await response.arrayBuffer());
  } catch (error) {
    throw new BackstoryError(
      `${url} could not be downloaded, to take its hash: ${whyFetchFailed(error)}.`,
      'Check the URL, or end it in #sha256=<the hash of the file>.',
    );
  }
}
