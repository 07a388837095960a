import assert from 'node:assert/strict';
import { join } from 'node:path';
import { transcripts } from '../fixtures.js';
import { race } from '../measure.js';
import { megabytes, printRace } from '../report.js';

const PARSE_ONLY = join(import.meta.dirname, '..', 'parse-only.js');

export default async function importing(scratch, { rounds = 5, ...options }) {
  const { files, bytes, label, importArgs } = transcripts(options);
  const parse = () => ({
    repo: scratch.repo('import'),
    args: [PARSE_ONLY],
    input: JSON.stringify(files),
  });
  const record = () => ({
    repo: scratch.repo('import'),
    args: [scratch.program, ...importArgs, '--json'],
    check(stdout) {
      const { imported, elsewhere } = JSON.parse(stdout);
      assert.ok(imported > 0, 'No session was imported. Is --from-root right?');
      assert.deepEqual(elsewhere, [], 'The baseline would parse sessions that the import skips.');
    },
  });
  const contenders = [
    { name: 'JSON.parse of every line', prepare: parse },
    { name: 'import', prepare: record, maxRatio: 2, maxBytes: 300e6 },
  ];
  printRace(`Importing ${label}, ${megabytes(bytes)}`, await race(contenders, rounds));
}
