import assert from 'node:assert/strict';
import { remoteOf } from '../fixtures.js';
import { raceSizes } from '../growth.js';

const INDEX_ONLY = 'refs/backstory/meta/index:refs/backstory-remotes/origin/meta/index';

/** The clone holds the index alone and has no remote, so a report cannot read an event chunk. */
export default async function reports(scratch, { sizes }) {
  await raceSizes('Reports over every session, with no event chunk', { scratch, sizes }, (size) => {
    const repo = scratch.repo(`index-only-${size}`);
    repo.git('fetch', '--quiet', `file://${remoteOf(scratch, size)}`, INDEX_ONLY);
    const check = (stdout) => assert.match(stdout, new RegExp(`\\b${size} sessions`));
    const report = (name, ...flags) => ({
      name,
      prepare: () => ({ repo, args: [scratch.program, name, ...flags], check }),
    });
    return [report('digest', '--since=2000-01-01'), report('graph')];
  });
}
