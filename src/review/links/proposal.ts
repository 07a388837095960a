/** Finds, in what the agent said, the part that a short answer refers to. */

/** What starts an item: `1.`, `(b)`, `### 2:`, `**Option A**`, `| 3 |`, `①` once normalised. */
const ITEM =
  /^(\s*)(?:[-*+|] |#+ )?\s*[*_(]*(?:\p{L}{2,12} ?#?(?=\d|[A-H]\b))?#?(\d{1,2}|[A-Ha-h])(?:[*_]*(?:[.):](?!\d)|、| [-–—|] )|\*\*|$)/u;
const BULLET = /^\s*[-*•] /;
const NUMBERS = /(?<![\d.]|[A-Za-z_])(\d{1,2})(?:\s*[-–~〜]\s*(\d{1,2}))?(?![\dA-Za-z%]|\.\d)/g;
/** As in "a timeout of 2 seconds for the export". */
const AMOUNT_IN_SENTENCE = /(?:\S+ ){3}\d+ \p{L}{4,} \S+ \S/u;
/** Not the "a" of a sentence. */
const LETTERS =
  /(?<![\p{sc=Latin}\d'’])(?:[B-H]|[Aa-h](?! \p{sc=Latin}{4}))(?![\p{sc=Latin}\d'’])/gu;
const QUESTION = /[?؟]|(?:ますか|ですか|しょうか|吗|까요)。?\s*$/;
/** A shorter question, such as "Shall I?", needs what comes before it. */
const SELF_CONTAINED = 90;
const LONGEST_PROPOSAL = 2000;

interface Item {
  label: string;
  indent: number;
  line: string;
}

/** The first line of each item that the answer names. None unless the reply has them all. */
export function itemsNamed(answer: string, reply: string): string[] {
  const lists = listsIn(reply);
  const plain = answer.normalize('NFKC');
  const written = [...plain.matchAll(NUMBERS)];
  if (written.length === 1 && AMOUNT_IN_SENTENCE.test(plain)) return [];
  const numbers = written.flatMap(([, first = '', last = first]) =>
    Array.from({ length: Number(last) - Number(first) + 1 }, (_, at) => `${Number(first) + at}`),
  );
  const letters = (plain.match(LETTERS) ?? []).map((letter) => letter.toLowerCase());
  for (const labels of [numbers, letters].filter(({ length }) => length > 0)) {
    const hasAll = (list: Item[]) => labels.every((one) => list.some(({ label }) => label === one));
    const list = lists.findLast(hasAll);
    if (list) return list.filter(({ label }) => labels.includes(label)).map(({ line }) => line);
  }
  return [];
}

export function asksSomething(reply: string): boolean {
  return paragraphsOf(reply).slice(-2).some(isQuestion);
}

/** The question at the end of a reply, or else its last words, with what they lean on. */
export function closingOffer(reply: string): string {
  const paragraphs = paragraphsOf(reply);
  const asked = paragraphs.findLastIndex(isQuestion);
  const last = paragraphs.length - 1;
  let start = asked >= 0 && asked >= last - 1 ? asked : last;
  const offer = () => paragraphs.slice(start).join('\n');
  while (start > 0 && offer().length < SELF_CONTAINED) start--;
  // A list says little without the line that introduces it.
  if (start > 0 && /[:：]\**$/.test(paragraphs[start - 1] ?? '')) start--;
  return offer().slice(-LONGEST_PROPOSAL);
}

function isQuestion(paragraph: string): boolean {
  return QUESTION.test(paragraph.replace(/`[^`]*`|https?:\S+/g, '').normalize('NFKC'));
}

function paragraphsOf(reply: string): string[] {
  return withoutCode(reply)
    .split(/\n\s*\n/)
    .map((paragraph) => paragraph.trim())
    .filter((paragraph) => /\p{L}/u.test(paragraph));
}

function withoutCode(reply: string): string {
  return reply.replaceAll('\r', '').replace(/```[^]*?```/g, '');
}

/** A person who answers bullets with numbers has counted them. */
function listsIn(reply: string): Item[][] {
  const lines = withoutCode(reply).split('\n');
  const items = lines.flatMap((line) => {
    const [, indent = '', label] = ITEM.exec(line.normalize('NFKC')) ?? [];
    return label ? { label: label.toLowerCase(), indent: indent.length, line: line.trim() } : [];
  });
  if (items.length === 0) {
    const bullets = paragraphsOf(reply).map((each) => each.split('\n').filter(isOuterBullet));
    return bullets.map((list) => list.map((line, at) => ({ label: `${at + 1}`, indent: 0, line })));
  }
  const outermost = Math.min(...items.map(({ indent }) => indent));
  const lists: Item[][] = [];
  for (const item of items.filter(({ indent }) => indent === outermost)) {
    const list = lists.findLast((each) => follows(item, each.at(-1)));
    if (list) list.push(item);
    else lists.push([item]);
  }
  return lists;
}

function isOuterBullet(line: string): boolean {
  return BULLET.test(line) && line === line.trimStart();
}

function follows({ label }: Item, previous: Item | undefined): boolean {
  const rank = (name: string) => (/\d/.test(name) ? Number(name) : name.charCodeAt(0) * 100);
  const step = /\d/.test(label) ? 1 : 100;
  return previous !== undefined && rank(label) === rank(previous.label) + step;
}
