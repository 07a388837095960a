/** How English says "that is wrong" and "do it otherwise". No cue names a subject. */
import type { Category } from '../drafts/draft.js';
import { weightInOtherLanguages, weightOfAnswerInOtherLanguages } from './other-languages.js';

/** A prompt is a correction when its words and its context weigh this much together. */
export const ENOUGH = 2;

const CLAUSE = String.raw`(?:^|[.!?;:,-] |\b(?:but|and|so|please|just|also|let's) )`;

type Cue = readonly [weight: number, source: string];

const REPROACHES: Cue[] = [
  // Rejects what was done or said.
  [
    2,
    String.raw`^(?:(?:oh|um+|hm+|ok|sorry)\W+)?(?:no+|nope|nah|wrong|stop|not (?:quite|really|that|like))\b(?! (?:problem|worries))`,
  ],
  [
    2,
    String.raw`\b(?:that|this|it|those|these)(?:'s| is| was| are| seems| looks| feels)(?: \w+)? (?:wrong|incorrect|backwards|broken|bad)\b`,
  ],
  [
    2,
    String.raw`(?:\bnot|n't) (?:\w+ )?(?:right|correct|true|what (?:i|we)|how (?:it|we|this|that)|the (?:point|problem|issue))\b`,
  ],
  [1, String.raw`\b(?:wrong|incorrect(?:ly)?|mistake|misunderst\w+|misleading|confusing)\b`],
  [
    1.5,
    String.raw`\b(?:ugly|yuck\w*|gross|hacky|messy|sloppy|clunky|awful|terrible|nonsense|wtf)\b|(?:\bnot|n't) \w+ enough\b`,
  ],
  [2, String.raw`\b(?:revert|undo|roll back|(?:put|change|add|bring|move) (?:\w+ ){1,3}back)\b`],
  // Holds the agent to account.
  [
    2,
    String.raw`\byou(?:'ve|'re| have| are| just| also)* (?:forgot\w*|miss(?:ed|ing)|broke\w*|ignor\w+|skipped|removed|deleted|keep|still|never|not|didn't|did not|haven't|shouldn't|should (?:not|have)|were supposed|can't)\b`,
  ],
  [2, String.raw`\b(?:why (?:did|are|would|do|have|were)(?:n't)? you|what are you doing)\b`],
  [1.5, String.raw`\bwhy (?:did|do|are|have|would) we\b|\bwhy (?:\w+ ){0,2}\w+n't\b`],
  [
    2,
    String.raw`\bi (?:just |already |also )?(?:said|told you|asked|meant|didn't (?:ask|mean|say|want))\b`,
  ],
];

const OTHER_CUES: Cue[] = [
  // Says that the work did not help.
  [
    2,
    String.raw`\bstill (?:\w+ )?(?:fail\w*|broken|not|no|\w+n't|see\w*|get\w*|show\w*|happen\w*|wrong|there|the same)\b`,
  ],
  [
    1.5,
    String.raw`(?:\bnot|n't) (?:seem to )?(?:work|fix|help)|\b(?:is|are|now) (?:failing|broken)\b|\bsame (?:error|problem|issue|reason|result)\b|\b(?:no longer|any ?more|nothing happens)\b`,
  ],
  [0.5, String.raw`(?:\b(?:is|are)(?: not|n't) \w+ing|\b(?:does|did)(?: not|n't) \w+)\b`],
  // Forbids or redirects.
  [0.5, String.raw`^(?:don't|do not|never|instead)\b`],
  [
    1.5,
    String.raw`${CLAUSE}(?:don't|do not|never|stop \w+ing|avoid)\b(?! (?:worry|know|forget|mind))`,
  ],
  [2, String.raw`\b(?:i|we) (?:really )?(?:don't|do not) (?:think|like|want|need|use|agree)\b`],
  [1.5, String.raw`\bbut i (?:want|wanted|need|meant|expected)\b`],
  [1.5, String.raw`\b(?:shouldn't|should (?:not|never)|must(?:n't| not)|supposed to)\b`],
  [1.5, String.raw`\b(?:instead|rather than|i'd (?:rather|prefer))\b|, not \w`],
  [
    1.5,
    String.raw`\b(?:too (?:\w+)|no need|unnecessary|not (?:needed|necessary)|overkill|redundant|over-?(?:engineer|complicat)\w+)\b`,
  ],
  [1, String.raw`\b(?:always|from now on|next time|in future|remember)\b`],
  [0.5, String.raw`\b(?:should|needs? to|ha(?:s|ve) to|must)\b`],
  // Doubts.
  [
    1.5,
    String.raw`\b(?:are you sure|i thought|(?:isn't|aren't|doesn't|don't|didn't|won't|wouldn't|can't) (?:we|it|that|this|they|there|you)\b)`,
  ],
  [1, String.raw`^(?:wait|hold on|hang on|hm+|but|ugh|oh|sorry|well)\b|\bactually\b`],
  // Agrees, moves on, asks, or thinks aloud.
  [-0.5, String.raw`^[^.!;]*\?\W*$`],
  [
    -1,
    String.raw`\b(?:i wonder|what if|what about|how (?:about|should|do|can|would)|what do you (?:think|suggest)|(?:can|could|should|shall) we)\b`,
  ],
  [
    -1,
    String.raw`^(?:yes|yeah|yep|sure|great|perfect|nice|thanks|lgtm|looks good|now|next)\b(?!,? but\b)`,
  ],
];

const compiled = (cues: readonly Cue[]) =>
  cues.map(([weight, source]) => ({ weight, pattern: new RegExp(source) }));

/** Each counts once. */
const CUES = compiled([...REPROACHES, ...OTHER_CUES]);

/** What only an agent can be told, and no program. */
const OBJECTIONS = compiled([
  ...REPROACHES.filter(([weight]) => weight >= ENOUGH),
  [
    ENOUGH,
    String.raw`${CLAUSE}(?:don't|do not|never|stop \w+ing|avoid|use)\b(?! (?:worry|know|see|mind|i|we|they)\b)`,
  ],
  [
    ENOUGH,
    String.raw`\b(?:from now on|next time|i'd (?:rather|prefer)|(?:i|we) don't (?:like|want))\b`,
  ],
]);

const ADMISSION =
  /\b(?:my (?:mistake|bad|apologies)|i apologi[sz]e|sorry|i was wrong|i (?:misunderstood|misread|missed|forgot|overlooked|should(?:n't| not) have))\b/;
/** Agents also say these out of politeness, so none is enough by itself. */
const CONCESSION = /\b(?:you(?:'re| are) (?:\w+ )?(?:right|correct)|good catch)\b/;
const ASSENT = /^\W*(?:\w+, )?(?:(?:good|fair) (?:point|call)|ah\b|understood|got it|right\b|yeah)/;
const RETREAT =
  /\b(?:undoing|reverting|(?:revert|undo|restore) (?:that|the|it|my)|(?:add|put|switch|change)\w* (?:\w+ ){1,4}back)\b/;
const REPLY_OPENING = 120;

const LASTING = new RegExp(
  String.raw`${CLAUSE}(?:don't|do not|never|use)\b|\b(?:always|from now on|next time|we (?:use|don't|never)|should(?:n't)?|instead|prefer)\b`,
);
const PASSING = /\?|\b(?:still|failing|this one|for now|wondering)\b/;

const CATEGORY_CUES: [Category, RegExp][] = [
  [
    'failure-loop',
    /\bstill (?:fail|broken|not work|\w+n't work)|\bsame (?:error|problem|issue)|\byou keep\b/,
  ],
  ['environment', /\b(?:install\w*|env|environment|version|port|container|locally)\b/],
  [
    'workflow',
    /(?:^|[,.;] |\b(?:to|not|don't|never|always|should|please|you|before|without) )(?:commit|push|merg|rebas|amend|deploy|ask|run)/,
  ],
  ['wasted-effort', /\b(?:revert|undo|too \w+|no need|unnecessary|overkill|didn't ask|simpl\w+)\b/],
];

/** People curl their apostrophes, or leave them out. */
function plain(text: string): string {
  return text
    .toLowerCase()
    .replaceAll('’', "'")
    .replace(/\b(do|does|did|is|are|was|have|should|would|ca|wo)nt\b/g, "$1n't")
    .replace(/\b(that|let)s\b/g, "$1's");
}

/** Code and quotations are mentioned, not said. */
export function saidIn(words: string): string {
  return plain(words).replace(/`[^`]*`|"[^"]*"|“[^”]*”/g, 'x');
}

/** Whether it rejects what the agent did, blames it, or tells it to act otherwise. */
export function objectsToAgent(said: string): boolean {
  return (
    OBJECTIONS.some(({ pattern }) => pattern.test(said)) || weightInOtherLanguages(said) >= ENOUGH
  );
}

export function weightOfWords(words: string): number {
  const said = saidIn(words);
  const cued = CUES.filter(({ pattern }) => pattern.test(said));
  return cued.reduce((sum, { weight }) => sum + weight, weightInOtherLanguages(said));
}

/** Agents own up in their first words, whatever form the correction took. */
export function weightOfAnswer(reply: string): number {
  const opening = plain(reply.slice(0, REPLY_OPENING)).trim();
  if (ADMISSION.test(opening)) return 2;
  if (CONCESSION.test(opening)) return 1.5;
  if (RETREAT.test(opening)) return 1;
  return ASSENT.test(opening) ? 0.5 : weightOfAnswerInOtherLanguages(opening);
}

/** Above zero for words that sound like a lasting rule, below for those bound to their moment. */
export function lastingness(words: string): number {
  const said = plain(words);
  return Number(LASTING.test(said)) - Number(PASSING.test(said));
}

export function categoryOf(words: string): Category {
  const said = plain(words);
  return CATEGORY_CUES.find(([, cue]) => cue.test(said))?.[0] ?? 'missing-context';
}
