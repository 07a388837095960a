/** What a model is asked, and what it may answer. */
import * as z from 'zod/mini';
import type { Task } from './runner.js';

const MAX_LESSON_LENGTH = 2000;
const MAX_PROSE_LENGTH = 20_000;

const words = (limit: number) => z.string().check(z.trim(), z.minLength(1), z.maxLength(limit));
const listOf = <Item extends z.ZodMiniType>(item: Item) => z._default(z.array(item), []);
const task = <Result>(definition: Task<Result>) => definition;

const LESSONS = `A lesson is one or two sentences that would save a later agent time in this repository. It must \
stand alone, stay true, and follow from the data. Give at most five, and none rather than a weak one.`;

export const enrichTask = (instructions: string) =>
  task({
    instructions: `${instructions}\nWrite plain prose that states only what the data shows. ${LESSONS}`,
    form: { text: 'The prose.', lessons: ['A lesson.'] },
    schema: z.object({ text: words(MAX_PROSE_LENGTH), lessons: listOf(words(MAX_LESSON_LENGTH)) }),
  });

export const TERMS_TASK = task({
  instructions: `Propose up to five keyword searches that would find the answer to the question in records of \
coding sessions. Use synonyms, and the identifiers that code would have.`,
  form: { terms: ['a few words'] },
  schema: z.object({ terms: z.array(words(200)) }),
});

export const ANSWER_TASK = task({
  instructions: `Answer the question from the passages alone. After each claim, put its source's label in \
brackets, as in [S1]. If the passages do not hold the answer, say so and cite nothing.`,
  form: { answer: 'A claim [S1].' },
  schema: z.object({ answer: words(MAX_PROSE_LENGTH) }),
});

export const DISTILL_TASK = task({
  instructions: `Draw lessons from these coding sessions, and name the labels of those that show each. \
Repeat nothing that is known already. ${LESSONS}`,
  form: { lessons: [{ text: 'A lesson.', sessions: ['S1'] }] },
  schema: z.object({
    lessons: z.array(z.object({ text: words(MAX_LESSON_LENGTH), sessions: z.array(z.string()) })),
  }),
});

export const MOMENTS_TASK = task({
  instructions: `Each moment shows a person stepping in on a coding agent, with what came before and after. Word \
the lessons that the next agent in this repository should be told, on another task. A lesson is one or two plain \
sentences that say what to do and, if the data shows it, why. It must make sense to a reader who has seen none of \
this, and claim no more than the person meant. Most moments hold none: a decision about this one change, a bug \
report, a question, a change of mind, or advice that any agent follows already. Leave those out. Give the labels \
of all the moments that show a lesson. If one is among those known, repeat that text exactly. Name a trigger only \
where the lesson is about it: "commands" are starts of commands that it should precede, "paths" are files or \
globs, and "when" is a short phrase.`,
  form: {
    lessons: [{ text: 'A lesson.', sessions: ['S1'], commands: [], paths: [], when: null }],
  },
  schema: z.object({
    lessons: z.array(
      z.object({
        text: words(MAX_LESSON_LENGTH),
        sessions: z.array(z.string()),
        commands: z.catch(z.optional(z.array(z.string())), undefined),
        paths: z.catch(z.optional(z.array(z.string())), undefined),
        when: z.catch(z.optional(words(MAX_LESSON_LENGTH)), undefined),
      }),
    ),
  }),
});

export const RESOLVE_TASK = task({
  instructions: `Find the pairs of learnings that cannot both be followed. Those about different paths or \
situations do not contradict. For each pair give either "keep", the id of the one that should stand (the newer, \
unless the data says otherwise), or "text", one wording to replace both.`,
  form: { contradictions: [{ ids: ['L1', 'L2'], reason: 'Why.', keep: 'L2', text: null }] },
  schema: z.object({
    contradictions: z.array(
      z.object({
        ids: z.tuple([z.string(), z.string()]),
        reason: words(MAX_LESSON_LENGTH),
        keep: z.nullish(z.string()),
        text: z.nullish(z.string().check(z.trim(), z.maxLength(MAX_LESSON_LENGTH))),
      }),
    ),
  }),
});

/** Short labels stand for sessions, since a model miscopies long ids. */
export function labelled<Item>(items: readonly Item[]): Map<string, Item> {
  return new Map(items.map((item, position) => [`S${position + 1}`, item]));
}
