import { resolve } from 'node:path';

/** Runs `work` with the model of the folder that BACKSTORY_TEST_MODEL names installed. */
export async function withModel(scratch, work) {
  const folder = process.env.BACKSTORY_TEST_MODEL;
  if (!folder) return console.error('Set BACKSTORY_TEST_MODEL to time this with a model too.');
  const repo = scratch.repo('installing');
  repo.backstory('embeddings', 'install', resolve(process.env.INIT_CWD ?? '.', folder));
  await work();
  repo.backstory('embeddings', 'off');
}
