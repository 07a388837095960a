// Learnings as a large team might have them, in the Markdown that `learn import` reads.
import { stringify } from 'yaml';
import { Random } from './generate/random.js';
import { fileNumbered, identifier, prose } from './generate/text.js';

export const LEARNINGS = 5000;
const SHARES = { plain: 58, paths: 28, fix: 10, rule: 2, guard: 2 };
const TEXT_LENGTH = [60, 140, 320, 900];
const PROGRAMS = ['npm run', 'git push origin', 'make', 'docker compose run', 'npx'];

/** `{text, ...frontMatter}`, the same on every machine. */
export function generatedLearnings() {
  return Array.from({ length: LEARNINGS }, (_, number) => {
    const random = new Random(`learning ${number}`);
    const name = identifier(random);
    const text = `${name}: ${prose(random, random.size(TEXT_LENGTH))}`;
    const file = fileNumbered(random.below(LEARNINGS));
    const folder = file.slice(0, file.lastIndexOf('/'));
    const fields = {
      plain: {},
      paths: { paths: [random.pick([file, file, file, folder, `${folder}/*.test.js`])] },
      fix: { error: `TypeError: ${name} is not a function in ${identifier(random)}` },
      rule: { kind: 'rule' },
      guard: random.chance(0.7)
        ? { kind: 'rule', 'deny-command': [`${random.pick(PROGRAMS)} ${name}`] }
        : { kind: 'rule', 'deny-path': [`${folder}/generated/`] },
    }[random.weighted(SHARES)];
    return { kind: 'memory', tags: [folder.slice('src/'.length)], ...fields, text };
  });
}

export function markdownOf(learnings) {
  return learnings.map(({ text, ...fields }) => `---\n${stringify(fields)}---\n${text}\n`).join('');
}
