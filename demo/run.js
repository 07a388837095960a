// Plays a scripted session into a scratch repository, then reads it back.
import { withScratch } from '../test/support/scratch.js';
import { readBack } from './read-back.js';
import { record } from './record.js';
import { openShop } from './shop.js';
import { remind, review, share } from './team-up.js';

/** Each step takes the stage, and may leave things on it for later ones. */
const STEPS = [openShop, record, readBack, share, review, remind];

await withScratch(async (scratch) => {
  const stage = { scratch };
  for (const step of STEPS) await step(stage);
});
