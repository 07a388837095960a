import * as z from 'zod/mini';
import { GATES, levelName, REVIEW_LEVELS } from './review-levels.js';

/** Every scalar is read as text, so that a term such as `007` or `no` stays as it was typed. */
const textList = z.pipe(
  z.transform((value) => (typeof value === 'string' ? [value] : value)),
  z.array(z.string('must be text; put it in quotes'), 'must be a list'),
);

const text = z.string('must be text; put it in quotes');

function oneOf<const Choice extends string>(...choices: Choice[]) {
  return z.pipe(
    z.transform((value) => (typeof value === 'string' ? value.trim().toLowerCase() : value)),
    z.enum(choices, `must be one of: ${choices.join(', ')}`),
  );
}

function level<const Name extends string>(nothing: 'off' | 'never', names: readonly Name[]) {
  return z.pipe(
    z.transform((value) => (typeof value === 'string' ? levelName(value, nothing) : value)),
    z.enum(names, `must be one of: ${names.join(', ')}`),
  );
}

const onOrOff = z.pipe(
  z.transform((value) => {
    const typed = String(value).trim().toLowerCase();
    if (['on', 'true', 'yes', '1'].includes(typed)) return true;
    return ['off', 'false', 'no', '0'].includes(typed) ? false : typed;
  }),
  z.boolean('must be on or off'),
);

const BUDGET_RULE = 'must be a number of characters from 200 to 9000';

const dayCount = z.pipe(
  z
    .string('must be a number of days')
    .check(z.regex(/^\s*[1-9]\d*\s*(d|days?)?\s*$/i, 'must be a whole number of days, such as 90')),
  z.transform((text) => parseInt(text, 10)),
);

/** Agents cut an injection that is longer than 10,000 characters. */
const budget = z.pipe(
  z.transform((value) => Number(String(value).replace(/[,_ ]/g, ''))),
  z.int(BUDGET_RULE).check(z.minimum(200, BUDGET_RULE), z.maximum(9000, BUDGET_RULE)),
);

function section<Shape extends z.core.$ZodLooseShape>(shape: Shape) {
  const names = Object.keys(shape).join(', ');
  return z.optional(z.partial(z.strictObject(shape, `takes only these settings: ${names}`)));
}

const PRICE_RULE = 'must be dollars for a million tokens, such as 3.75';

const price = z.pipe(
  z.string(PRICE_RULE).check(z.regex(/^\s*\$?(\d+\.?\d*|\.\d+)\s*$/, PRICE_RULE)),
  z.transform((typed) => Number(typed.replace('$', ''))),
);

const modelPrices = z.strictObject(
  {
    input: price,
    output: price,
    'cache-read': z.optional(price),
    'cache-write': z.optional(price),
    'cache-write-1h': z.optional(price),
  },
  'takes only these settings: input, output, cache-read, cache-write, cache-write-1h',
);

const TARGET_RULE = 'must be a list of docker:<name>, sbx:<name> and dir:<path>';
const TARGET = /^\s*(docker|sbx|dir)[\s:]+(\S.*?)\s*$/i;

/** With a space after its colon, YAML reads a target as a name and a value. */
const pullTarget = z.pipe(
  z.transform((value) => {
    const typed =
      typeof value === 'string'
        ? value
        : Object.entries(value ?? {})
            .flat()
            .join(':');
    const [, kind = '', name] = TARGET.exec(typed) ?? [];
    return { kind: kind.toLowerCase(), name };
  }),
  z.custom<PullTarget>((target) => target.kind.length > 0, TARGET_RULE),
);

const pullTargets = z.pipe(
  z.transform((value) => [value].flat()),
  z.array(pullTarget),
);

/** A rule that lost its indentation must not pass as an unknown setting, which only warns. */
const belongsUnderRedact = z.optional(z.never('belongs under "redact:", indented'));

export const settingsSchema = z.object(
  {
    capture: z.optional(oneOf('full', 'summary')),
    quiet: z.optional(onOrOff),
    commands: section({
      test: textList,
      build: textList,
      lint: textList,
      git: textList,
      install: textList,
      other: textList,
    }),
    redact: section({ terms: textList, patterns: textList }),
    terms: belongsUnderRedact,
    patterns: belongsUnderRedact,
    memory: section({ trust: oneOf('team', 'mine'), budget }),
    lessons: section({ ask: onOrOff, trial: onOrOff, distill: onOrOff }),
    review: section({
      'fail-on': level('never', GATES),
      rules: z.record(z.string(), level('off', REVIEW_LEVELS), 'must be a list of "rule: level"'),
    }),
    embeddings: section({ url: text, model: text, similarity: text }),
    prices: z.optional(z.record(z.string(), modelPrices, 'must be a list of models')),
    check: section({ tools: textList, variables: textList }),
    pull: section({ stagingdir: text, checkpointtargets: pullTargets }),
    retention: section({ days: dayCount }),
  },
  'must be a list of "name: value" settings',
);

/** What one source of configuration says. */
export type Settings = z.infer<typeof settingsSchema>;

export const PULL_KINDS = ['docker', 'sbx', 'dir'] as const;

export interface PullTarget {
  kind: (typeof PULL_KINDS)[number];
  /** Of the container or sandbox, or the folder's path. */
  name: string;
}
