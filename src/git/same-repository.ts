import { resolve } from 'node:path';

const URL_PARTS = /^(?:git\+)?(https?|ssh|git):\/\/(?:([^/@]*)@)?([^/]+)\/(.*)$/i;
const SCP_PARTS = /^(?:([^/@]*)@)?([^/:]{2,}):(?!\/\/|:)(.*)$/;
const USUAL_PORTS: Record<string, string> = {
  http: ':80',
  https: ':443',
  ssh: ':22',
  git: ':9418',
};

/** Whether two URLs spell one repository, as a host's ssh and https addresses do. In doubt, no. */
export function isSameRepository(a: string, b: string): boolean {
  return a === b || plainForm(a) === plainForm(b);
}

function plainForm(url: string): string {
  const scp = SCP_PARTS.exec(url);
  const parts = URL_PARTS.exec(url)?.slice(1) ?? (scp && ['ssh', ...scp.slice(1)]);
  if (!parts) return /^(file:\/\/)?\//.test(url) ? resolve(url.replace(/^file:\/\//, '')) : url;

  const [scheme = '', user = '', host = '', path = ''] = parts;
  const port = USUAL_PORTS[scheme.toLowerCase()] ?? '';
  const server = host.endsWith(port) ? host.slice(0, -port.length) : host;
  // For any account but a host's shared one, the path may start in that user's home.
  if (scheme.toLowerCase() === 'ssh' && user !== 'git') return url;
  return `//${server.toLowerCase()}/${path.replace(/^\/+|(\.git)?\/*$/g, '')}`;
}
