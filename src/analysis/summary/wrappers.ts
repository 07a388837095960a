/** Tells what a person typed from what an orchestrator or an editor put around it. */
import { checksum } from '../../base/checksum.js';
import { asObject, parseJson } from '../../base/json.js';

const OPENING_TAG = /^<([A-Za-z][\w-]{1,40})(?: [^<>\n]{0,300})?>/;
const CLOSING_TAG = /<\/([A-Za-z][\w-]{1,40})>$/;
const TAG_OF_REQUEST = /^(?:user[_-]?)?(?:query|request|task|input|prompt|message|question)$/i;
const REQUEST_INSIDE =
  /<((?:user[_-]?)?(?:query|request|task|input|prompt|message|question))>([^]*?)<\/\1>/i;
/** A person who tags a pasted log calls it something else. */
const TAG_OF_HARNESS =
  /system|instruction|context|environment|reminder|additional|metadata|attach|workspace|memor|rules|notif|notice|^(?:ide|editor)[_-]|^user[_-](?:info|settings)/i;

const HEADING_OF_REQUEST =
  /^(?:#{1,4} |\*\*|(?=.*:))(my |user(?:'s)? |your |the |current )?(?:request|tasks?|prompt|query|message|question|assignment)(?: for [\w ]{1,20})?(?::\*\*|\*\*:?|:|$)[ \t]*/gim;
const ADDRESSES_AGENT = /^\W*(?:you are|you're|your (?:name|role|job) is|act as)\b/im;
const PREAMBLE_HEADING = /^#+ .*\b(?:context|system|instructions|guidelines|role|rules)\b/i;
const PREAMBLE_READ = 600;
const SHORTEST_SHARED_LINE = 3;

/** Without what is surely a machine's. Empty for a background task's notice. */
export function typedPart(prompt: string): string {
  if (isNotice(prompt)) return '';
  const { rest, blocks } = peeled(prompt, (tag) => TAG_OF_HARNESS.test(tag));
  if (blocks.length === 0 && !/^<user[_-]/i.test(prompt)) return prompt;
  const only = peeled(rest, (tag) => TAG_OF_REQUEST.test(tag));
  return only.rest === '' ? only.blocks.join('\n\n') : rest;
}

/** The best guess at what was asked. `sharedLines` are those that other sessions began with too. */
export function requestIn(prompt: string, sharedLines: readonly string[] = []): string {
  const typed = typedPart(prompt);
  // A tag of one plain word may be markup that the person is asking about.
  const { rest, blocks } = peeled(typed, (tag) => /[_-]/.test(tag) || TAG_OF_REQUEST.test(tag));
  const tagged = blocks.length > 0 ? REQUEST_INSIDE.exec(typed)?.[2] : undefined;
  const request = afterPreamble(tagged?.trim() ?? (rest || (blocks.at(-1) ?? typed)));
  if (sharedLines.length === 0) return request;
  const isOwn = (line: string) => !sharedLines.includes(checksumOfLine(line) ?? '');
  return request.split('\n').filter(isOwn).join('\n').trim();
}

export function checksumOfLine(line: string): string | undefined {
  const words = line.trim();
  return words.length < SHORTEST_SHARED_LINE ? undefined : checksum(words.slice(0, PREAMBLE_READ));
}

/** A record of a task, on one line, which the agent's own program put in the queue. */
export function isNotice(text: string): boolean {
  if (!text.startsWith('{"') || !text.endsWith('}')) return false;
  const fields = Object.keys(asObject(parseJson(text)));
  return fields.some((field) => /^(?:task|tool_?use)_?(?:id|type)$/i.test(field));
}

/** Takes the blocks with such tags off both ends. One in the middle is the person's own text. */
function peeled(text: string, isWrapper: (tag: string) => boolean) {
  const blocks: string[] = [];
  let rest = text.trim();
  for (;;) {
    const [opening = '', first = ''] = OPENING_TAG.exec(rest) ?? [];
    const end = first && isWrapper(first) ? rest.indexOf(`</${first}>`) : -1;
    if (end >= 0) {
      blocks.push(rest.slice(opening.length, end).trim());
      rest = rest.slice(end + `</${first}>`.length).trimStart();
      continue;
    }
    const [closing = '', last = ''] = CLOSING_TAG.exec(rest.slice(-50)) ?? [];
    const start = last && isWrapper(last) ? rest.lastIndexOf(`\n<${last}`) : -1;
    if (start < 0) return { rest, blocks };
    blocks.push(rest.slice(rest.indexOf('>', start) + 1, -closing.length).trim());
    rest = rest.slice(0, start).trimEnd();
  }
}

/** What stands under the last heading such as "User request", where a preamble comes before it. */
function afterPreamble(text: string): string {
  const heading = [...text.matchAll(HEADING_OF_REQUEST)].at(-1);
  if (!heading) return text;
  const preamble = text.slice(0, Math.min(heading.index, PREAMBLE_READ));
  const namesPerson = /^(?:my|user)/i.test(heading[1] ?? '');
  const isWrapped =
    namesPerson || ADDRESSES_AGENT.test(preamble) || PREAMBLE_HEADING.test(preamble);
  return (isWrapped && text.slice(heading.index + heading[0].length).trim()) || text;
}
