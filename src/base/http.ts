/** Every request of ours that may leave the machine. Git makes its own. */
import { messageOf } from './errors.js';

export interface HttpRequest {
  method?: 'GET' | 'POST';
  headers?: Record<string, string>;
  body?: Buffer | string;
  redirect?: 'follow' | 'manual';
  signal?: AbortSignal;
}

export type HttpResponse = Pick<Response, 'ok' | 'status' | 'text' | 'arrayBuffer' | 'body'> & {
  headers: Pick<Headers, 'get'>;
};

/** As `fetch`, but through the proxy that the environment names, which Node's own ignores. */
export async function httpFetch(url: string, request: HttpRequest = {}): Promise<HttpResponse> {
  const [httpProxy, httpsProxy] = [proxyIn('http_proxy'), proxyIn('https_proxy')];
  if (!httpProxy && !httpsProxy) return fetch(url, request);
  const undici = await import('undici');
  const dispatcher = new undici.EnvHttpProxyAgent({
    httpProxy,
    httpsProxy,
    noProxy: variable('no_proxy'),
    // Most proxies open tunnels only to port 443.
    proxyTunnel: false,
    // No later request uses this agent, so its connections end with the answer.
    pipelining: 0,
  });
  return undici.fetch(url, { ...request, dispatcher });
}

/** Why a request failed. `fetch` itself says only that it did. */
export function whyFetchFailed(error: unknown): string {
  // A name with several addresses fails with one error for each, and no message of its own.
  if (error instanceof AggregateError) return whyFetchFailed(error.errors[0]);
  if (error instanceof Error && error.cause) return whyFetchFailed(error.cause);
  return messageOf(error).trim();
}

/** As for git, the scheme may be left out. The value may hold a password, so no error repeats it. */
function proxyIn(name: string): string {
  const given = variable(name);
  if (given === '') return '';
  const url = given.includes('://') ? given.replace(/^socks5h:/i, 'socks5:') : `http://${given}`;
  if (/^(?:https?|socks5):/i.test(url) && URL.canParse(url)) return url;
  throw new Error(`${name.toUpperCase()} is not a proxy's URL, such as http://host:port`);
}

function variable(name: string): string {
  return process.env[name]?.trim() || process.env[name.toUpperCase()]?.trim() || '';
}
