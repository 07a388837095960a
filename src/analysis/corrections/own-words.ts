import { shortenAtWord } from '../../base/text.js';
import { CONTINUATION } from '../../events/handoff-frame.js';
import { requestsOf, type TypedPrompt } from '../summary/requests.js';
import { requestIn } from '../summary/wrappers.js';

const CHARACTERS_READ = 4000;
const LONGEST_TEXT = 380;

/** An injection's frame and notes, each with its indented lines, wherever on a line they start. */
const INJECTED =
  /(?:Team notes from Backstory|(?:Stopped by|That goes against) a team rule|Held once by a lesson|Follow the rule\. If it|\[L[0-9a-f]{8}, \w+, by ).*(?:\n {2}.*)*/g;
const QUOTED_BLOCK = /""".*?(?:"""|$)/gs;
const TAGGED_BLOCK = /<([a-z]+[_-][\w-]+)>.*?(?:<\/\1>|$)/gs;
/** Output or data that was pasted in the middle of a line. */
const INLINE_PASTE = /(?:\{"|[⎿❯⏺]|\d{4}-\d\d-\d\dT\d\d:).*/g;
/** What follows is a reviewer's, or a document that was written elsewhere. */
const RELAYED = [
  /\b(?:review(?:er)?s?|bot|colleague|teammate|(?:an)?other (?:agent|model|session)) (?:says?|said|wrote|found|flagged|noted|comments?|feedback|findings?)\b/i,
  /\b(?:review|feedback|comments?|findings?)(?: (?:from|on|by|in) [^\n:]{1,40})?:/i,
  /\b(?:(?:high|medium|low) severity|severity:|comment on lines?|suggested change)/i,
  /^[ \t]*(?:#{1,4} \S|(?:[-*] |\d+\. )?(?:\*\*\S|\[?(?:P[0-3]|High|Medium|Low|Critical|Major|Minor|Nit)[\]:]))/m,
];

/** What the person wrote themselves, on one line: no logs, quotations, findings or team notes. */
export function typedProse({ at, text, command }: TypedPrompt): string {
  // The arguments of a slash command are a new request.
  if (command !== undefined) return '';
  const typed = requestIn(text)
    .slice(0, CHARACTERS_READ)
    .replace(/\r\n?/g, '\n')
    .replace(CONTINUATION, '')
    .replace(INJECTED, '')
    .replace(TAGGED_BLOCK, '')
    .replace(QUOTED_BLOCK, '')
    .replace(INLINE_PASTE, (paste, start: number, all: string) =>
      // At a line's start it marks where a longer paste begins, which is left out below.
      /(?:^|\n)\s*$/.test(all.slice(0, start)) ? paste : '',
    );
  const starts = RELAYED.map((mark) => typed.search(mark)).filter((start) => start >= 0);
  const [request] = requestsOf([{ at, text: typed.slice(0, Math.min(Infinity, ...starts)) }]);
  return request?.prose.replace(/[\s:]+$/, '') ?? '';
}

/** The start of that, which is what a draft holds. */
export function ownWords(prompt: TypedPrompt): string {
  return shortenAtWord(typedProse(prompt), LONGEST_TEXT);
}
