/** The ways in which gateways spell a model, and the family that its name puts it in. */

export const FAST_SUFFIX = '-fast';

/** Each takes away something that does not change which model is meant. */
const SIMPLIFICATIONS: [RegExp, string][] = [
  [/^.*[/,]/, ''], // openrouter/anthropic/…, an ARN
  [/\s*(?:\[.*\]|\(.*\))$/, ''], // [1m], (high)
  [/[\s_]+/g, '-'],
  [/:(?:thinking|nitro|floor|online|exacto|beta|cloud|latest|low|medium|x?high)$/, ''],
  [/^(?:[a-z-]+(?:\.|:|--))+(?=[a-z])/, ''], // us.anthropic.…, anthropic:…, anthropic--…
  [/(?<=\d)-v\d(?=@|$)|-v?\d:\d+$/, ''], // Bedrock's revision
  [/^[a-z-]+-(?=claude-|gpt-\d|gemini-\d)/, ''], // databricks-claude-…
  [/(?:@\w+|-\d{8}|-\d{4}-\d\d-\d\d)(?=-|$)/, ''],
  [/(?:-(?:thinking|reasoning|minimal|low|medium|x?high|1m|latest))+$/, ''],
  [/(?<=\d)p(?=\d)/, '.'], // Fireworks
  [/^claude-(\d(?:[.-]\d)?)-([a-z]+)$/, 'claude-$2-$1'],
  [/^(?=(?:opus|sonnet|haiku)-\d)/, 'claude-'],
  [/(?<=^claude-.*\d)\.(?=\d)/, '-'],
];
const NO_PART_OF_FAMILY = /^(?:latest|preview|exp|\d{4,})$/;

/** From the most literal to the plainest. */
export function spellingsOf(model: string): string[] {
  let name = model.toLowerCase().trim();
  const spellings = SIMPLIFICATIONS.map(
    ([pattern, plain]) => (name = name.replace(pattern, plain)),
  );
  return [...new Set(spellings)];
}

export function plainName(model: string): string {
  return spellingsOf(model).at(-1) ?? model;
}

/** `glm-4.6` and `GLM-4-6` are one name. */
export function isSameName(a: string, b: string): boolean {
  const comparable = (name: string) =>
    name
      .slice(name.lastIndexOf('/') + 1)
      .toLowerCase()
      .replaceAll('.', '-');
  return comparable(a) === comparable(b);
}

interface Lineage {
  words: string[];
  /** As one number that orders them: 4.6 is 4.06, and 4.10 is 4.1. */
  version: number | undefined;
}

/** A size, such as `120b`, is a word and no version. */
function lineageOf(name: string): Lineage {
  const parts = (plainName(name).match(/\d+b\b|\d+|[a-z]+/g) ?? []).filter(
    (part) => !NO_PART_OF_FAMILY.test(part),
  );
  const [major, minor = 0] = parts.filter((part) => /^\d+$/.test(part)).map(Number);
  const words = parts.filter((part) => !/^\d+$/.test(part));
  return { words, version: major === undefined ? undefined : major + minor / 100 };
}

/** A relative that lacks a word of the name counts only if it is about as new. */
const MOST_GENERATIONS_APART = 2;

/** The one that shares the most words with `name`: its latest predecessor, or else its next successor. */
export function nearestRelative<Model extends { id: string }>(
  name: string,
  models: readonly Model[],
): Model | undefined {
  const { words, version } = lineageOf(name);
  if (version === undefined) return undefined;
  const relatives = models.flatMap((model) => {
    const other = lineageOf(model.id);
    if (other.version === undefined || other.words[0] !== words[0]) return [];
    if (!other.words.every((word) => words.includes(word))) return [];
    const missing = words.length - other.words.length;
    const distance = Math.abs(version - other.version);
    if (missing > 0 && distance > MOST_GENERATIONS_APART) return [];
    return [{ model, missing, isLater: Number(other.version > version), distance }];
  });
  relatives.sort(
    (a, b) => a.missing - b.missing || a.isLater - b.isLater || a.distance - b.distance,
  );
  return relatives[0]?.model;
}
