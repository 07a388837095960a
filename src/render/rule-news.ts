import { nameOf } from '../base/identity.js';
import { counted, oneLine } from '../base/text.js';
import type { RuleNews } from '../store/memory/rule-news.js';

const RULES_NAMED = 10;
const TEXT_LENGTH = 100;

export function ruleNewsLines(news: readonly (RuleNews & { awaitsPin?: boolean })[]): string[] {
  const lines = news.slice(0, RULES_NAMED).map(({ id, what, text, by, at, awaitsPin }) => {
    const waits = awaitsPin ? ' (no effect until it is pinned)' : '';
    return `${oneLine(nameOf(by), 40)} ${what} the rule ${id} on ${at.slice(0, 10)}${waits}: "${oneLine(text, TEXT_LENGTH)}"`;
  });
  const more = news.length - lines.length;
  if (more > 0)
    lines.push(
      `${counted(more, 'more rule')} changed. See them with: backstory learn list --kind rule --status all`,
    );
  return lines;
}
