import assert from 'node:assert/strict';
import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { transcripts } from '../fixtures.js';
import { megabytes, printTable, verdict } from '../report.js';

const TARGET = 40;

export default function size(scratch, options) {
  const { bytes, label, importArgs } = transcripts(options);
  const repo = scratch.repo('size');
  const { imported, elsewhere } = repo.json(...importArgs);
  assert.ok(imported > 0, 'No session was imported. Is --from-root right?');
  assert.deepEqual(elsewhere, [], 'The baseline would count sessions that the import skips.');
  repo.git('gc', '--quiet');

  const folder = join(repo.path, '.git', 'objects', 'pack');
  const packed = readdirSync(folder)
    .filter((name) => name.endsWith('.pack'))
    .reduce((sum, name) => sum + statSync(join(folder, name)).size, 0);
  const ratio = bytes / packed;
  const outcome = verdict(`at most 1/${TARGET}`, ratio >= TARGET);
  printTable(`The size of ${label}`, [
    ['as the agent wrote them', megabytes(bytes)],
    ['stored, after git gc', megabytes(packed), `1/${ratio.toFixed(1)}`, outcome],
  ]);
}
