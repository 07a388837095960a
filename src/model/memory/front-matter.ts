import { stringify } from 'yaml';

const FENCE = /^---\s*$/m;

/** Markdown with YAML front matter. Fields that say nothing are left out. */
export function withFrontMatter(fields: object, text: string): string {
  const said = Object.entries(fields).filter(
    ([, value]) =>
      value !== undefined && value !== null && !(Array.isArray(value) && value.length === 0),
  );
  // In the body, a rule of dashes could be read as the start of another item.
  const isBodySafe = !FENCE.test(text);
  const head = stringify(
    { ...Object.fromEntries(said), ...(!isBodySafe && { text }) },
    { lineWidth: 0 },
  );
  return `---\n${head}---\n${isBodySafe && text !== '' ? `\n${text}\n` : ''}`;
}
