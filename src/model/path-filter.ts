/** A path, a folder or a glob, relative to the repository's root. */
export interface PathFilter {
  /** Every match is this path or lies under it. Empty for the root. */
  base: string;
  accepts: (path: string) => boolean;
}

const GLOB_SYNTAX = /[*?[{]/;

/** `folder` is taken literally, and `pattern` starts from it. */
export async function pathFilter(pattern: string, folder = ''): Promise<PathFilter> {
  const whole = joined(folder, pattern);
  const isAtOrUnder = (path: string) =>
    whole === '' || path === whole || path.startsWith(`${whole}/`);
  const segments = pattern.split('/');
  const firstGlob = segments.findIndex((segment) => GLOB_SYNTAX.test(segment));
  if (firstGlob < 0) return { base: whole, accepts: isAtOrUnder };

  const base = joined(folder, ...segments.slice(0, firstGlob));
  const glob = segments.slice(firstGlob).join('/');
  // As with git, a bare `*.ts` matches at any depth.
  const anywhere = segments.length === 1 && !glob.startsWith('**') ? `**/${glob}` : glob;
  const { default: picomatch } = await import('picomatch');
  const matches = picomatch([anywhere, `${anywhere}/**/*`], { dot: true });
  const prefix = base === '' ? '' : `${base}/`;
  return {
    base,
    // Brackets are also part of real names, such as `app/[id]/page.tsx`.
    accepts: (path) =>
      isAtOrUnder(path) || (path.startsWith(prefix) && matches(path.slice(prefix.length))),
  };
}

function joined(...parts: string[]): string {
  return parts.filter((part) => part !== '').join('/');
}
