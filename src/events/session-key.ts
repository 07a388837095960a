export interface SessionKey {
  agent: string;
  /** The agent's own, whole session id. */
  id: string;
}

export const AGENT_NAME = /^[a-z0-9][a-z0-9-]{0,39}$/;

/** Leaves room for prefixes and `.lock` within a file name's 255 bytes. */
const MAX_ESCAPED_LENGTH = 150;
const UNSAFE = /[^A-Za-z0-9_.-]+|^[.-]|\.(?=\.|$|lock$)/g;

/** The id as one safe segment of a ref or file name. The usual ids are left as they are. */
export function escapeSessionId(id: string): string {
  const escaped = id.replace(UNSAFE, percentEncode);
  if (escaped.length <= MAX_ESCAPED_LENGTH) return escaped;
  return `${escaped.slice(0, MAX_ESCAPED_LENGTH - 17)}+${fnv64(id)}`;
}

/** `<agent>.<escaped id>`, which names a session in one path segment. */
export function sessionSlug({ agent, id }: SessionKey): string {
  return `${agent}.${escapeSessionId(id)}`;
}

const SLUG = /^[a-z0-9][a-z0-9-]{0,39}\.[\w%+][\w.%+-]{0,149}$/;

/** Whether a name that came from elsewhere is safe in a ref and in a path. */
export function isSlug(name: string): boolean {
  return SLUG.test(name) && !/\.\.|\.$|\..*\.lock$/.test(name);
}

/** The id as a slug spells it. */
export function idInSlug(slug: string): string {
  return slug.slice(slug.indexOf('.') + 1);
}

export function percentEncode(text: string): string {
  return Buffer.from(text).toString('hex').toUpperCase().replace(/../g, '%$&');
}

/** FNV-1a, because loading node:crypto would take a tenth of a hook's whole time. */
function fnv64(text: string): string {
  let hash = 0xcbf29ce484222325n;
  for (const byte of Buffer.from(text)) {
    hash = BigInt.asUintN(64, (hash ^ BigInt(byte)) * 0x100000001b3n);
  }
  return hash.toString(16).padStart(16, '0');
}

/** People leave out the end of `claude-code` and `gemini-cli`, as the programs' own names do. */
export function isAgentNamed(agent: string, typed: string): boolean {
  return agent === typed || agent.startsWith(`${typed}-`);
}
