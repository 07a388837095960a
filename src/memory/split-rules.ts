/** Cuts an instruction file, such as CLAUDE.md, into its rules. */
import { Lexer, type MarkedToken, type Token, type Tokens } from 'marked';
import { distinct, groupBy } from '../base/groups.js';
import { oneLine } from '../base/text.js';
import type { WrittenLearning } from './markdown.js';

const OUR_BLOCKS = /<!-- backstory:(\w+):[^]*?<!-- backstory:\1:end[^>]*>/g;
/** Another file is included, or nothing is said. */
const NO_RULE = /^(?:@\S+\s*)+$|^[^\p{L}]*$/u;
const LEADS_IN = /[:：]\**$/;
const FORBIDS =
  /\b(?:never|not|no|don['’]?ts?|avoid|forbidden|prohibited|banned|anti-?patterns?)\b|禁止|❌|🚫/i;
const LONGEST_LEAD = 200;

/** Each list item, table row and paragraph, with the code below it. Its headings say when it applies. */
export function splitRules(whole: WrittenLearning): WrittenLearning[] {
  const rules: { text: string; when: string }[] = [];
  const headings: string[] = [];
  // Where the rules of the current section start.
  let sectionStart = 0;
  const add = (text: string) => {
    const above = headings.filter(Boolean);
    // Without "Never do these" before it, the rule would say the opposite.
    const lead = FORBIDS.test(above.at(-1) ?? '')
      ? `${above.pop()?.replace(LEADS_IN, '') ?? ''}: `
      : '';
    rules.push({ text: lead + text.trim(), when: above.slice(-2).join(': ') });
  };
  const takeLead = (): string => {
    const last = rules.length > sectionStart ? (rules.at(-1)?.text ?? '') : '';
    const isLead = LEADS_IN.test(last) && last.length <= LONGEST_LEAD;
    return isLead ? `${rules.pop()?.text ?? ''} ` : '';
  };

  const tokens = Lexer.lex(whole.text.replace(OUR_BLOCKS, '')) as MarkedToken[];
  const hasTitle =
    tokens.filter((token) => token.type === 'heading' && token.depth === 1).length === 1;
  for (const token of tokens) {
    const last = rules.length > sectionStart ? rules.at(-1) : undefined;
    if (token.type === 'heading') {
      headings.length = token.depth;
      headings[token.depth - 1] = token.depth === 1 && hasTitle ? '' : token.text;
      sectionStart = rules.length;
    } else if (token.type === 'list') {
      const lead = takeLead();
      // Steps that are introduced make sense only together.
      if (token.ordered && lead !== '') add(`${lead.trim()}\n${token.raw}`);
      else for (const item of token.items) add(lead + item.text);
    } else if (token.type === 'table') {
      const lead = takeLead();
      for (const row of token.rows) add(lead + rowText(token.header, row));
    } else if (token.type === 'code' && last) last.text += `\n${token.raw.trim()}`;
    else if (isProse(token)) add(token.type === 'code' ? token.raw : token.text);
  }

  const { id, ...shared } = whole;
  const byText = groupBy(
    rules.filter(({ text }) => !NO_RULE.test(text)),
    ({ text }) => text,
  );
  return [...byText].map(([text, all], position) => {
    const headed = distinct(all.map(({ when }) => when))
      .filter(Boolean)
      .join('; ');
    return {
      ...shared,
      text,
      when: shared.when === 'none' ? oneLine(headed, LONGEST_LEAD) : shared.when,
      unknown: position === 0 ? shared.unknown : [],
    };
  });
}

function isProse(token: Token): token is Tokens.Paragraph | Tokens.Blockquote | Tokens.Code {
  return ['paragraph', 'blockquote', 'code'].includes(token.type);
}

function rowText(header: readonly Tokens.TableCell[], row: readonly Tokens.TableCell[]): string {
  return row.map((cell, column) => `${header[column]?.text ?? ''}: ${cell.text}`).join('; ');
}
