/** Tells "the program does not work" from "you should have done otherwise". */
import { requestsOf, type TypedPrompt } from '../summary/requests.js';
import { objectsToAgent, saidIn } from './cues.js';
import { ownWords } from './own-words.js';

const SYMPTOM = new RegExp(
  [
    String.raw`(?:\b(?:is|are|was|were|now|still|keeps?|seems?|looks?)|'s) (?:to be |\w+ )?(?:broken|failing|crashing|hanging|throwing|missing)\b`,
    String.raw`\b(?:fails|failed|crashe[sd]|hangs|freezes|panics|throws|times out|nothing happens|stopped working|no longer works)\b`,
    String.raw`(?:\bnot|n't) (?:seem to )?(?:be )?(?:work|load|start|open|compil|render|appear|show|respond)(?:e|ing)?\b`,
    String.raw`\b(?:i|we)(?:'m|'re| am| are)? (?:still |now |also )?(?:(?:don't|can't|haven't) see|seeing|getting|still see|still get)`,
    String.raw`\b(?:seeing|getting) (?:this|the following)\b`,
    String.raw`\b(?:get|got|see|seeing|gives|shows|there's|there is|found|same) (?:\w+ ){0,2}(?:error|exception|crash|bug)\b`,
    String.raw`\b(?:shows|returns|prints|gives|displays) (?:\w+ )?(?:wrong|incorrect|nothing|no)\b`,
  ].join('|'),
  'g',
);

/** It describes or pastes a symptom, and finds no fault with what the agent did. */
export function isBugReport(prompt: TypedPrompt): boolean {
  if (prompt.via === 'refusal') return false;
  const said = saidIn(ownWords(prompt));
  const rest = said.replace(SYMPTOM, ' x');
  const hasSymptom = rest !== said || requestsOf([prompt])[0]?.problem !== undefined;
  return hasSymptom && !objectsToAgent(rest);
}
