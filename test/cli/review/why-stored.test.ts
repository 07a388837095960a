import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { Clock, WorkingAgent } from '../../support/working-agent.js';
import { World } from '../../support/world.js';

const OLD = '# Préparation des données à la main\n';
const NEW = 'greeting = "Bonjour à toute l\'équipe"\nfarewell = "À bientôt, tout le monde"\n';

function begin(path, content, more = {}) {
  const clock = new Clock();
  const repo = new World().repo('shop', { commit: false });
  const store = (bytes) => writeFileSync(join(repo.path, path), bytes);
  const commit = () => {
    repo.git('add', '.');
    clock.later(repo).git('commit', '-qm', 'Work');
  };
  repo.write(more);
  store(content);
  commit();
  return { repo, store, commit, agent: new WorkingAgent(repo, 'writer', clock, 'Greet the team') };
}

const linkedIn = (repo, target) =>
  repo.json('why', target).blocks.flatMap(({ session, text }) => (session ? text : []));

describe('however a file is stored', () => {
  const utf16 = (text) => Buffer.from(text, 'utf16le');
  test.each([
    ['UTF-16', (text) => utf16(`\uFEFF${text.replaceAll('\n', '\r\n')}`)],
    ['big-endian UTF-16 without a mark', (text) => utf16(text).swap16()],
    ['Latin-1', (text) => Buffer.from(text, 'latin1')],
    ['carriage returns', (text) => text.replaceAll('\n', '\r')],
    ['working-tree-encoding', utf16, { '.gitattributes': '*.py working-tree-encoding=UTF-16LE\n' }],
  ])('%s', (_, encode, more) => {
    const { repo, store, commit, agent } = begin('a.py', encode(OLD), more);
    agent.edit('a.py', 'pass', NEW.trimEnd()).done();
    store(encode(OLD + NEW));
    commit();
    expect(repo.json('why', 'HEAD').lines).toBe(2);
    for (const target of ['HEAD', 'a.py'])
      expect(linkedIn(repo, target)).toEqual(NEW.trimEnd().split('\n'));
  });

  test('a line whose ending or encoding changes is no new line', () => {
    const { repo, store, commit } = begin('a.py', Buffer.from(OLD, 'latin1'), { 'b.py': OLD });
    store(OLD);
    repo.write({ 'b.py': OLD.replace('\n', '\r\n') + NEW });
    commit();
    expect(repo.json('why', 'HEAD').blocks).toMatchObject([{ path: 'b.py', start: 2, end: 3 }]);
  });

  test.each([
    ['one string', NEW, 1],
    ['a list of lines', NEW.split(/(?<=\n)/), 2],
  ])('a notebook cell as %s', (_, source, count) => {
    const notebook = (cell) =>
      JSON.stringify({ cells: [{ id: 'c1', source: cell }] }, null, 1).replaceAll('é', '\\u00e9');
    const { repo, store, commit, agent } = begin('a.ipynb', notebook([]));
    const input = { notebook_path: agent.absolute('a.ipynb'), cell_id: 'c1', new_source: NEW };
    agent.tool('NotebookEdit', input, {}).done();
    store(notebook(source));
    commit();
    for (const target of ['HEAD', 'a.ipynb'])
      expect(linkedIn(repo, target).filter((line) => line.includes(' = '))).toHaveLength(count);
  });
});

describe('a commit with no telling line', () => {
  test('a short line is linked along with its surroundings', () => {
    const { repo, commit, agent } = begin('.gitignore', 'dist\n');
    agent.save('.gitignore', 'dist\n.tmp\n').done();
    repo.write({ '.gitignore': 'dist\n.tmp\nout\n' });
    commit();
    expect(linkedIn(repo, 'HEAD')).toEqual(['.tmp']);
  });

  test('a deletion names its session, and no later one does', () => {
    const { repo, store, commit, agent } = begin('a.py', OLD + NEW, { 'b.py': NEW });
    agent.save('a.py', OLD).remove('b.py').done();
    commit();
    expect(repo.json('why', 'HEAD').sessions).toMatchObject([
      { id: 'writer', lines: 0, files: ['a.py', 'b.py'] },
    ]);
    expect(repo.run('why', 'HEAD')).toContain('changed a.py and b.py');
    store('');
    commit();
    expect(repo.json('why', 'HEAD').sessions).toEqual([]);
  });
});

test('an answer is shown with what it answered', () => {
  const { repo, commit, agent } = begin('a.py', OLD);
  agent.reply('1. Greet them in French\n2. Send a card\n\nWhich?').prompt('do 1');
  agent.save('a.py', OLD + NEW).done();
  commit();
  expect(repo.json('why', 'HEAD').sessions).toMatchObject([
    { prompt: 'do 1', proposal: '1. Greet them in French', request: 'Greet the team' },
  ]);
  expect(repo.run('why', 'a.py')).toContain('"do 1" to "1. Greet them in French"');
  expect(repo.run('why', 'HEAD')).toMatch(
    /Asked +Greet the team\n +Proposed +1\. Greet .*\n +Answer +do 1\n/,
  );
});
