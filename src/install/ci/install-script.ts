import type { InstallSource } from './install-source.js';

export const NO_SOURCE =
  'Backstory installed and reviewed nothing, since this job has no source to install it from. To name one, run backstory init --ci again with --install-from.';

const QUIET = '--ignore-scripts --no-audit --no-fund';

/**
 * Shell lines that start in the checkout, and leave it before npm runs, so that no file of a pull
 * request has a say in what is installed. A source holds no quotation mark.
 */
export function installScript({ kind, place, pin }: InstallSource): string[] {
  if (kind === 'git') {
    // npm could take the URL itself, but not with scripts off, nor with the lock file's versions.
    return [
      'cd "$(mktemp -d)"',
      `git init --quiet${pin.length === 64 ? ' --object-format=sha256' : ''}`,
      `git fetch --quiet --depth 1 -- '${place}' ${pin}`,
      `git checkout --quiet --detach ${pin}`,
      `npm ci --include=dev ${QUIET}`,
      'npm run build',
      `npm install --global ${QUIET} .`,
    ];
  }
  const mismatch =
    'The packed Backstory is not the file that this job pins. To change it, run backstory init --ci again with --install-from.';
  return [
    'folder=$(mktemp -d)',
    kind === 'file'
      ? `cp -- '${place}' "$folder/backstory.tgz"`
      : `curl --fail --silent --show-error --location --globoff --output "$folder/backstory.tgz" '${place}'`,
    'cd "$folder"',
    `if ! echo '${pin}  backstory.tgz' | sha256sum --check --status; then`,
    `  echo '${mismatch}' >&2`,
    '  exit 1',
    'fi',
    `npm install --global ${QUIET} ./backstory.tgz`,
  ];
}

/** The lines of a YAML block that is `depth` spaces deep. */
export function block(lines: readonly string[], depth: number): string {
  return lines.map((line) => `${' '.repeat(depth)}${line}`).join('\n');
}
