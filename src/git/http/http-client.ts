import { BackstoryError } from '../../base/errors.js';
import { httpFetch, whyFetchFailed, type HttpResponse } from '../../base/http.js';
import { isConfidential, type Address } from './address.js';
import { NotServed, TooLarge } from './failures.js';

export interface Request {
  /** What follows the repository's URL. */
  path: string;
  headers: Record<string, string>;
  /** With one, it is a POST. */
  body?: Buffer;
  maxBytes: number;
  /** For the whole answer, redirects included. */
  timeoutMs: number;
}

const REDIRECTS_AT_MOST = 5;
const REDIRECT = [301, 302, 303, 307, 308];
/** Azure DevOps sends its sign-in page with 203. */
const DENIED = [401, 403, 203];
const WANT_REFUSED = [400, 500];

/** Requests to one repository. Its credentials go to the origin that was named, and to no other. */
export class HttpClient {
  /** Where the repository turned out to be. */
  private base: string;
  private readonly running = new Set<AbortController>();

  constructor(private readonly address: Address) {
    this.base = address.url;
  }

  async send(request: Request): Promise<Buffer> {
    const { url } = this.address;
    const controller = new AbortController();
    const late = new BackstoryError(`${url} did not answer in time.`, 'Try again later.');
    const deadline = setTimeout(() => controller.abort(late), request.timeoutMs);
    this.running.add(controller);
    try {
      return await this.bodyOf(await this.follow(request, controller.signal), request.maxBytes);
    } catch (error) {
      if (error instanceof BackstoryError) throw error;
      throw new BackstoryError(
        `Could not reach ${url}: ${whyFetchFailed(error)}`,
        'Check the URL and your connection.',
      );
    } finally {
      clearTimeout(deadline);
      this.running.delete(controller);
      // Drops the connection of an answer that was not read to its end.
      controller.abort();
    }
  }

  abort(reason: BackstoryError): void {
    for (const controller of this.running) controller.abort(reason);
  }

  /** As with git, only the first GET may be redirected, and later requests go where it led. */
  private async follow(
    { path, headers, body }: Request,
    signal: AbortSignal,
  ): Promise<HttpResponse> {
    for (let redirects = 0; redirects <= REDIRECTS_AT_MOST; redirects++) {
      const { authorization } = this.address;
      const sendsToken = authorization !== undefined && !this.whyWithheld();
      // Over plain http a token goes only to loopback, and a proxy would read it.
      const send = sendsToken && this.base.startsWith('http:') ? fetch : httpFetch;
      const response = await send(this.base + path, {
        method: body ? 'POST' : 'GET',
        headers: sendsToken ? { ...headers, authorization } : headers,
        body,
        redirect: 'manual',
        signal,
      });
      if (response.status === 200) return response;
      if (body || !REDIRECT.includes(response.status)) throw this.failure(response.status, !!body);
      this.base = this.redirected(response.headers.get('location') ?? '', path);
    }
    throw new BackstoryError(`${this.address.url} redirects too many times.`, 'Check the URL.');
  }

  private redirected(location: string, path: string): string {
    const from = new URL(this.base + path);
    const { protocol, origin, pathname, search } = new URL(location, from);
    if (![from.protocol, 'https:'].includes(protocol)) {
      throw new BackstoryError(`${this.address.url} redirects to a URL that is not https.`);
    }
    // Anywhere else is a sign-in page.
    if (!(pathname + search).endsWith(path)) throw this.denied();
    return (origin + pathname + search).slice(0, -path.length);
  }

  private whyWithheld(): string | undefined {
    const target = new URL(this.base);
    if (target.origin !== new URL(this.address.url).origin) {
      return `It redirects to ${target.origin}, and a token does not follow. Give that URL, if you trust it.`;
    }
    return isConfidential(target) ? undefined : 'A token is never sent over plain http. Use https.';
  }

  private failure(status: number, isPost: boolean): BackstoryError {
    const { url } = this.address;
    if (DENIED.includes(status)) return this.denied();
    if (status === 404) {
      return new BackstoryError(
        `No repository was found at ${url}.`,
        `Check the URL. If the repository is private: ${this.tokenAdvice()}`,
      );
    }
    const message = `${url} answered with HTTP status ${status}.`;
    const isRefusal = isPost && WANT_REFUSED.includes(status);
    return isRefusal ? new NotServed(message) : new BackstoryError(message, 'Try again later.');
  }

  private denied(): BackstoryError {
    return new BackstoryError(`Authentication failed for ${this.address.url}.`, this.tokenAdvice());
  }

  private tokenAdvice(): string {
    if (!this.address.authorization) {
      return 'Give a token that may read it, in BACKSTORY_TOKEN or as `token` in the library.';
    }
    return this.whyWithheld() ?? 'Check that the token is current, and may read this repository.';
  }

  private async bodyOf(response: HttpResponse, maxBytes: number): Promise<Buffer> {
    const chunks: Uint8Array[] = [];
    let size = 0;
    for await (const chunk of (response.body ?? []) as AsyncIterable<Uint8Array>) {
      size += chunk.length;
      if (size > maxBytes) throw new TooLarge(this.address.url);
      chunks.push(chunk);
    }
    return Buffer.concat(chunks);
  }
}
