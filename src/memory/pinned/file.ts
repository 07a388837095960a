/** `.backstory-rules.md`: a heading with its one setting, and then rules as `learn export` writes them. */
import { CATEGORIES } from '../../analysis/drafts/draft.js';
import { learningId } from '../../analysis/drafts/item-id.js';
import { choice } from '../../base/choice.js';
import { UsageError } from '../../base/errors.js';
import { misread, readFrontMatter, withFrontMatter } from '../../base/front-matter.js';
import { nameOf } from '../../base/identity.js';
import { asString } from '../../base/json.js';
import { parseUntil } from '../../base/since.js';
import { compareText, listed } from '../../base/text.js';
import { type Fields, type Guard, SEVERITIES } from '../../store/memory/fields.js';
import { type Learning, learningFromItem } from '../../store/memory/learning.js';
import { learningMarkdown, writtenLearning, type WrittenLearning } from '../markdown.js';
import { checkedText, splitAtCommas, tagOf } from '../typed-values.js';

export const PINNED_FILE = '.backstory-rules.md';

export interface PinnedRules {
  rules: Learning[];
  /** A teammate's rule or guard acts only once it is here. */
  only: boolean;
}

const HEADING = `# Team rules

Backstory gives these rules to every agent, and checks them in every review, as they stand on the default branch.
Change one with \`backstory learn edit\` or \`retire\`, run \`backstory rules --pin\`, and open a pull request.
With \`only: true\` above, a teammate's rule or guard acts only once it is in this file.`;
const CONFLICT = /^<{7} /m;
const NO_TIME = new Date(0).toISOString();

export function pinnedMarkdown({ rules, only }: PinnedRules): string {
  const items = rules
    .toSorted((a, b) => compareText(a.id, b.id))
    .map((rule) => learningMarkdown({ ...rule, status: undefined, author: nameOf(rule.author) }));
  return [withFrontMatter({ only }, HEADING), ...items].join('\n');
}

/** Throws an error that names the line. */
export function parsePinned(content: string, name: string): PinnedRules {
  if (CONFLICT.test(content)) throw misread(name, 'it holds the marks of a merge conflict');
  const [first, ...rest] = readFrontMatter(content, name, opensRule);
  if (!first) return { rules: [], only: false };
  const keys = Object.keys(first.fields);
  if (keys.length === 0) throw misread(name, 'it has no front matter');
  const setting = keys.find((key) => key.trim().toLowerCase() === 'only');
  const rules = (setting ? rest : [first, ...rest]).map((item) => ruleOf(writtenLearning(item)));
  const only = setting !== undefined && isYes(first.fields[setting], first.place);
  return { rules: [...new Map(rules.map((rule) => [rule.id, rule])).values()], only };
}

/** Any name opens one, so that a mistyped first line cannot turn a guard into the text of the rule before it. */
function opensRule(next: readonly string[]): boolean {
  return /^[\w -]+:/.test(next.find((line) => line.trim() !== '') ?? '');
}

function isYes(value: unknown, place: string): boolean {
  const typed = (asString(value) ?? '').trim();
  if (/^(true|yes|on)$/i.test(typed)) return true;
  if (/^(false|no|off)$/i.test(typed)) return false;
  throw misread(place, '"only" must be true or false');
}

function ruleOf(written: WrittenLearning): Learning {
  const { place, unknown, id } = written;
  // A mistyped `deny-command` would otherwise leave a rule that stops nothing.
  if (unknown.length > 0) throw misread(place, `a rule has no setting named ${listed(unknown, 3)}`);
  if (id !== undefined && !/^L[0-9a-f]{8}$/.test(id))
    throw misread(place, `"${id}" is no rule's id`);
  try {
    const fields = fieldsOf(written);
    const item = {
      ...fields,
      id: id ?? learningId(fields.text),
      createdAt: NO_TIME,
      updatedAt: NO_TIME,
      vouchedBy: [],
    };
    return { ...learningFromItem(item, 'project'), pinned: true };
  } catch (error) {
    if (!(error instanceof UsageError)) throw error;
    throw misread(place, error.message.replace(/\.$/, ''));
  }
}

function fieldsOf(written: WrittenLearning): Fields & { text: string } {
  const { author = 'the team', severity = 'medium', denyCommands = [], denyPaths = [] } = written;
  const given = (value: string | undefined) => (value === 'none' ? undefined : value);
  const [expires, category] = [given(written.expires), given(written.category)];
  const guard: Guard = {
    action: written.warn ? 'warn' : 'deny',
    commands: [...denyCommands],
    paths: splitAtCommas(denyPaths),
  };
  return {
    kind: 'rule',
    status: 'active',
    origin: 'person',
    text: checkedText(written.text),
    author,
    severity: choice('severity', severity, SEVERITIES),
    category: category === undefined ? null : choice('category', category, CATEGORIES),
    tags: splitAtCommas(written.tags ?? []).map(tagOf),
    paths: splitAtCommas(written.paths ?? []),
    expires: expires === undefined ? null : expiryOf(expires),
    signature: given(written.error) ?? null,
    onCommands: [...(written.onCommands ?? [])],
    when: given(written.when) ?? null,
    hold: written.hold ?? false,
    guard: guard.commands.length + guard.paths.length > 0 ? guard : null,
  };
}

/** A span such as "30 days" would start anew whenever the file is read. */
function expiryOf(typed: string): string {
  if (/^\d{4}-/.test(typed.trim())) return parseUntil(typed).toISOString();
  throw new UsageError('"expires" must be a date, such as 2027-03-31');
}
