import { Document, visit } from 'yaml';

const FENCE = /^---\s*$/m;
/** Reading mends what people type, line by line, and leaves text in double quotes alone. */
const NEEDS_QUOTES = /^[‘“]|\n/;

/** Markdown with YAML front matter. Fields that say nothing are left out. */
export function withFrontMatter(fields: object, text: string): string {
  const said = Object.entries(fields).filter(
    ([, value]) =>
      value !== undefined && value !== null && !(Array.isArray(value) && value.length === 0),
  );
  // In the body, a rule of dashes could be read as the start of another item.
  const isBodySafe = !FENCE.test(text);
  const document = new Document({ ...Object.fromEntries(said), ...(!isBodySafe && { text }) });
  visit(document, {
    Scalar(_, scalar) {
      if (NEEDS_QUOTES.test(String(scalar.value))) scalar.type = 'QUOTE_DOUBLE';
    },
  });
  const head = document.toString({ lineWidth: 0, doubleQuotedAsJSON: true });
  return `---\n${head}---\n${isBodySafe && text !== '' ? `\n${text}\n` : ''}`;
}
