/** Awkward names and lines go into real git, and must come out of our readers as they were. */
import fc from 'fast-check';
import { expect, onTestFinished, test, vi } from 'vitest';
import { blame } from '../../../src/git/blame.js';
import { readCommit } from '../../../src/git/commits.js';
import { diffBetween } from '../../../src/git/diff.js';
import { writeCommit } from '../../../src/git/fast-import.js';
import { listFiles } from '../../../src/git/object-reader.js';
import { Repository } from '../../../src/git/repository.js';
import { holds, scratchFolder, textOf } from '../../support/fuzz.js';
import { Repo } from '../../support/world.js';

const folder = scratchFolder();
const LOOKALIKES = ['diff --git a/a b/a', '@@ -1 +1 @@', '\\ No newline', 'filename x', '+++ b'];
const without = (unwanted) => (text) => text.toWellFormed().replace(unwanted, '');
const name = textOf([], 3)
  .map(without(/[/\0]/g))
  .map((text) => `f${text}`);
const lines = fc.array(textOf(LOOKALIKES, 3).map(without(/[\r\n\0]/g)), { minLength: 1 });
const files = fc.uniqueArray(fc.tuple(name, lines), { minLength: 1, selector: ([path]) => path });

test('trees, commits, diffs and blame', async () => {
  const env = { PATH: process.env.PATH, HOME: folder, GIT_CONFIG_NOSYSTEM: '1' };
  for (const [variable, value] of Object.entries(env)) vi.stubEnv(variable, value);
  const repo = new Repo({ env }, folder);
  repo.git('init', '-q');
  const repository = await Repository.open(folder);
  onTestFinished(() => repository.objects.close());

  await holds(8, files, lines, async (written, [words]) => {
    const changes = written.map(([path, all]) => ({ path, content: `${all.join('\n')}\n` }));
    const commit = { author: 'Dév <dev@example.com>', time: new Date(1e12), message: `A${words}.` };
    const sha = await writeCommit(repository, [], { ...commit, changes });
    const expected = { sha, author: commit.author, committedAt: 1e12, subject: commit.message };
    expect(await readCommit(repository, sha)).toMatchObject(expected);

    const listed = await listFiles(repository.objects, sha);
    expect(new Set(listed.map(({ path }) => path))).toEqual(new Set(new Map(written).keys()));
    const diff = await diffBetween(repository, undefined, sha);
    expect(new Map(diff.map(({ path, after }) => [path, after]))).toEqual(new Map(written));

    repo.git('reset', '-q', '--hard', sha);
    const [[path, all]] = written;
    const blamed = all.map((text) => ({ text, path, commit: expected }));
    expect(await blame(repository, path)).toMatchObject(blamed);
  });
});
