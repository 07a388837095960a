import { unescape } from 'node:querystring';
import { UsageError } from '../../base/errors.js';

export interface Credentials {
  token?: string;
  /** The user name that goes with the token, for the hosts that care. */
  username?: string;
}

export interface Address {
  /** Without credentials, query or final slash, so it is fit to be shown. */
  url: string;
  /** The token or password. */
  secret: string | undefined;
  authorization: string | undefined;
}

const DEFAULT_USERNAME = 'x-access-token';
const LOOPBACK = /^(localhost|127(\.\d+){3}|\[::1\])$/;

/** What was typed may hold a password, so an error never repeats it. */
export function httpUrl(typed: string): URL {
  const url = URL.canParse(typed) ? new URL(typed) : undefined;
  if (url?.protocol === 'https:' || url?.protocol === 'http:') return url;
  throw new UsageError(
    'The remote must be an http(s) URL, such as https://example.com/team/shop.git.',
    'For SSH or a path, clone the repository and run: backstory sync',
  );
}

/** Credentials in the URL come first, as they do for git. */
export function addressOf(typed: string, { token, username }: Credentials): Address {
  const { username: user, password, origin, pathname } = httpUrl(typed.trim());
  const url = origin + pathname.replace(/\/+$/, '');
  const secret = unescape(password) || token?.trim() || undefined;
  // A user name alone can be a token.
  if (!secret) return { url, secret: user || undefined, authorization: basic(unescape(user), '') };
  const name = unescape(user) || username || DEFAULT_USERNAME;
  return { url, secret, authorization: basic(name, secret) };
}

/** Whether nobody on the way can read what is sent there. */
export function isConfidential({ protocol, hostname }: URL): boolean {
  return protocol === 'https:' || LOOPBACK.test(hostname);
}

function basic(name: string, password: string): string | undefined {
  return name ? `Basic ${Buffer.from(`${name}:${password}`).toString('base64')}` : undefined;
}
