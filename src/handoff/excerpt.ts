import { printable } from '../base/text.js';

const GAP = '\n[…]\n';

/** The start and the end of a long text, since a request or a conclusion may stand at either. */
export function excerpt(given: string, limit: number): string {
  const text = tidy(given);
  if (text.length <= limit) return text;
  const room = limit - GAP.length;
  const head = text.slice(0, Math.floor(room * 0.65));
  const tail = text.slice(head.length - room);
  return (
    head.replace(/\n.{0,200}$|\s\S{0,40}$/, '') + GAP + tail.replace(/^.{0,200}\n|^\S{0,40}\s/, '')
  );
}

function tidy(text: string): string {
  return printable(text.replace(/\r\n?|[\u2028\u2029]/g, '\n'))
    .split('\n')
    .map((line) => line.trimEnd())
    .filter((line) => line !== '')
    .join('\n');
}
