import assert from 'node:assert/strict';
import { cached, GENERATOR, importArgs } from '../fixtures.js';
import { sessionOfYear } from '../generate/session.js';
import { codeLines } from '../generate/text.js';
import { raceSizes } from '../growth.js';

const SOURCES = [...GENERATOR, 'bench/benchmarks/import-many.js'];

/** One turn that writes one line to one file, so that what a session costs as such stands out. */
function writeBriefSessions(folder, total) {
  for (let position = 0; position < total; position++) {
    const session = sessionOfYear(position, total);
    const [filePath] = session.files;
    const [content] = codeLines(session.random, 1);
    session.prompt();
    session.call({
      name: 'Write',
      input: { file_path: filePath, content },
      text: `File created successfully at: ${filePath}`,
      response: { type: 'create', filePath, content, structuredPatch: [] },
    });
    session.reply().appendTo(folder);
  }
}

export default async function importMany(scratch, { sizes }) {
  await raceSizes('Importing brief sessions', { scratch, sizes }, (size) => {
    const source = cached(`brief-${size}`, SOURCES, (folder) => writeBriefSessions(folder, size));
    const prepare = () => ({
      repo: scratch.repo('import'),
      args: [scratch.program, ...importArgs(source), '--json'],
      check: (stdout) => assert.equal(JSON.parse(stdout).imported, size),
    });
    return [{ name: 'import', prepare, growth: 'linear' }];
  });
}
