/** What people write: it is read back, or refused with one of our own errors. */
import { join } from 'node:path';
import fc from 'fast-check';
import { parse as parseJsonc } from 'jsonc-parser';
import { parse as parseToml } from 'smol-toml';
import { afterEach, expect, test, vi } from 'vitest';
import { mcpFile } from '../../../src/agents/codex/config-file.js';
import { ADAPTERS } from '../../../src/agents/registry.js';
import { withBlock } from '../../../src/agents/settings/marked-block.js';
import { settingsSchema } from '../../../src/config/schema.js';
import { parseSettings } from '../../../src/config/settings-file.js';
import { learningMarkdown, parseLearnings } from '../../../src/memory/markdown.js';
import { variablesInDotenv } from '../../../src/base/dotenv.js';
import { draftFile, parseDraftFile } from '../../../src/store/memory/draft-file.js';
import { parseSince } from '../../../src/base/since.js';
import { nodePackages } from '../../../src/health/check/dependencies/node.js';
import * as others from '../../../src/health/check/dependencies/others.js';
import { pythonPackages } from '../../../src/health/check/dependencies/python.js';
import { ProjectFiles } from '../../../src/health/check/inspection.js';
import { editorOf } from '../../../src/install/settings-editors.js';
import { changed, changesTo, damagedText, holds, textOf } from '../../support/fuzz.js';
import { scratchFolder, unlessRefused } from '../../support/fuzz.js';
import { Repo } from '../../support/world.js';

const folder = scratchFolder();
const YAML = [
  '\n  ',
  ': ',
  '- ',
  '&a ',
  '*a',
  '!',
  '|',
  '>',
  '? ',
  '---\n',
  '<<: ',
  ']',
  '}',
  ', ',
];
const prose = textOf([...YAML, 'kind: rule\n', '...\n', '“', '”', 'word'])
  .map((text) => text.toWellFormed().replace(/\r\n?/g, '\n').trim())
  .filter((text) => text !== '');

// A library's own warning would reach the terminal, with the file's text in it.
const warnings = vi.spyOn(process, 'emitWarning');
afterEach(() => expect(warnings.mock.calls.splice(0)).toEqual([]));

test('.backstory.yml gives settings, or is refused', async () => {
  const sample = `capture: summary\nredact:\n  terms: &a [Acme]\n  patterns: *a
commands:\n  test:\n    - ./check\nmemory: {trust: mine, budget: 900}\nretention:\n  days: 90
prices:\n  model:\n    input: 1.5\n    output: 7\n`;
  expect(parseSettings(sample, 'f').settings.retention).toEqual({ days: 90 });
  await holds(500, fc.oneof(damagedText(sample, YAML), textOf(YAML)), (text) => {
    const { settings = {} } = unlessRefused(() => parseSettings(text, 'f')) ?? {};
    expect(Object.keys(settingsSchema.shape)).toEqual(
      expect.arrayContaining(Object.keys(settings)),
    );
  });
});

test('exported learnings are imported as they were', async () => {
  const label = prose.map((text) => text.replace(/\s+/g, ' '));
  const learning = fc.record({
    text: prose,
    author: label,
    paths: fc.array(label, { maxLength: 2 }),
  });
  await holds(200, fc.array(learning, { minLength: 1, maxLength: 3 }), (learnings) => {
    const file = learnings.map((each) => learningMarkdown({ kind: 'rule', ...each })).join('\n');
    const read = parseLearnings(file, 'f').map(({ text, author, paths }) => {
      return { text: text.trim(), author, paths };
    });
    expect(read).toEqual(learnings.map((each) => ({ ...each })));
  });
});

const DRAFT = {
  origin: 'fix',
  category: 'workflow',
  events: ['e1'],
  at: '2026-01-05T10:00:00.000Z',
};
const draftOf = (text) => draftFile({ ...DRAFT, text }, { agent: 'amp', id: 's', author: 'Dev' });

test("a session's draft is read back as it was", async () => {
  await holds(200, prose, (text) => expect(parseDraftFile(draftOf(text).content).text).toBe(text));
});

test('damaged Markdown is read or refused, and never makes a draft active', async () => {
  const words = [
    ...YAML,
    '\nstatus: active\n',
    '\nguard: {action: deny, commands: [a], paths: []}\n',
  ];
  await holds(400, damagedText(draftOf('Run make').content.repeat(2), words), (content) => {
    for (const { text } of unlessRefused(() => parseLearnings(content, 'f')) ?? []) {
      expect(text).toBeTypeOf('string');
    }
    const { status, guard } = parseDraftFile(content) ?? {};
    expect([status, guard]).toEqual([undefined, undefined]);
  });
});

const CHECKOUT = { workTree: folder, mainWorkTree: folder };
const JSON_FILES = ADAPTERS.flatMap(({ name, setup }) =>
  [...setup.files('shared', CHECKOUT), setup.personal?.mcp('joined')]
    .filter((file) => file?.entries)
    .map((file) => [name, file]),
);

test.each(JSON_FILES)("%s's settings get our entries once, or are refused", async (_, file) => {
  const editor = (text) => editorOf(file, text, 'f');
  const theirs = JSON.parse(editor('{"model":"x"}').withOurs().replaceAll('backstory', 'other'));
  const texts = fc.oneof(
    changesTo(theirs).map((changes) => JSON.stringify(changed(theirs, changes), null, 2)),
    damagedText(JSON.stringify(theirs), ['//', '/*', '*/', ',']),
  );
  await holds(8, texts, (text) => {
    const added = unlessRefused(() => editor(text).withOurs());
    if (added === undefined) return;
    expect(editor(added).withOurs()).toBe(added);
    const restored = editor(added).withoutOurs(editor(text).blanks).text;
    // Nothing tells whose a default is, such as Cursor's "version". It stays while hooks do.
    const defaults = file.entries.filter(({ as }) => as === 'default').map(({ path }) => [path]);
    const rest = (json) => changed(parseJsonc(json.trim()) ?? {}, defaults);
    if (defaults.length > 0) expect(rest(restored)).toEqual(rest(text));
    else expect(restored).toBe(text);
  });
});

test('a marked block is added once, and removed to the byte', async () => {
  const markers = ['<!-- backstory:a:start -->', '<!-- backstory:b:end -->', '\n', '\r\n'];
  await holds(500, textOf(markers), (text) => {
    const added = unlessRefused(() => withBlock(text, 'a', ['Ours'], 'f'));
    if (added === undefined) return;
    expect(withBlock(added, 'a', ['Ours'], 'f')).toBe(added);
    expect(withBlock(added, 'a', undefined, 'f')).toBe(text);
  });
});

test("Codex's config stays TOML, and is restored to the byte", async () => {
  const file = mcpFile('f', 'joined');
  const sample = 'model = "x"\n\n[mcp_servers.docs]\ncommand = "docs"\n';
  await holds(
    300,
    damagedText(sample, ['"""', ' = ', '\n[a]\n', '\nmcp_servers = 1\n']),
    (text) => {
      const added = unlessRefused(() => file.adding(text, 'f'));
      if (added === undefined) return;
      expect(parseToml(added.trim()).mcp_servers.backstory.args).toContain('mcp');
      expect(file.removing(added, 'f')).toBe(text);
    },
  );
});

test('a dotenv value is read back, however it is quoted', async () => {
  const value = textOf(['=', '$', ' #']).map((text) => text.replaceAll('\r', ''));
  const forms = fc.constantFrom(
    (text) => `"${text.replace(/["\\$]/g, '\\$&')}"`,
    (text) => (text.includes("'") ? undefined : `'${text}'`),
  );
  const start = fc.constantFrom('KEY=', 'export KEY = ', '\uFEFFKEY=', '# A note\n\nKEY=');
  await holds(400, start, value, forms, (name, text, quoted) => {
    fc.pre(quoted(text) !== undefined);
    expect(variablesInDotenv(`${name}${quoted(text)} # why\r\nNEXT=1`)).toMatchObject([
      { name: 'KEY', values: expect.arrayContaining([text]) },
      { name: 'NEXT', values: ['1'] },
    ]);
  });
});

test('a day is the same in each clear spelling', async () => {
  const day = fc.date({ min: new Date(1971, 0), max: new Date(2200, 0), noInvalidDate: true });
  await holds(100, day, (date) => {
    const [year, month, day] = [date.getFullYear(), date.getMonth() + 1, date.getDate()];
    const name = date.toLocaleString('en', { month: 'long' });
    const spellings = [`${year}-${month}-${day}`, `${year}/${month}/${day}`];
    spellings.push(`${day} ${name} ${year}`, `${name.slice(0, 3).toUpperCase()} ${day}, ${year}`);
    for (const text of spellings) expect(parseSince(text)).toEqual(new Date(year, month - 1, day));
    expect(parseSince(date.toISOString())).toEqual(date);
  });
});

test('any other text is a real date, or is refused', async () => {
  const words = ['2026', '-02', '-31', ' feb ', ' days', ' year', '99999', '1', 'T25:00', ' ago'];
  await holds(500, textOf(words, 5), (text) => {
    expect(unlessRefused(() => parseSince(text))?.getTime()).not.toBeNaN();
  });
});

const NODE = {
  'package.json': '{"dependencies":{"a":"^1.0.0"}}',
  'node_modules/a/package.json': '{"version":"1.2.0"}',
};
const PYTHON = {
  'pyproject.toml': '[project]\ndependencies = ["a>=1"]\n',
  '.venv/lib/python3/site-packages/a-1.2.0.dist-info/RECORD': '',
};
const TOML_LOCK = '[[package]]\nname = "a"\nversion = "1.2.0"\n';
const COMPOSER_LOCK = '{"packages":[{"name":"a","version":"1.2.0"}]}';
const NPM_PACKAGES = {
  '': JSON.parse(NODE['package.json']),
  'node_modules/a': { version: '1.2.0' },
};

test.each([
  ['package-lock.json', JSON.stringify({ packages: NPM_PACKAGES }), nodePackages, NODE],
  [
    'pnpm-lock.yaml',
    'importers:\n  .:\n    dependencies:\n      a: {specifier: ^1.0.0, version: 1.2.0}\n',
    nodePackages,
    NODE,
  ],
  ['yarn.lock', '"a@^1.0.0":\n  version "1.2.0"\n', nodePackages, NODE],
  [
    'bun.lock',
    `{"workspaces":{"":${NODE['package.json']}},"packages":{"a":["a@1.2.0"]}}`,
    nodePackages,
    NODE,
  ],
  ['uv.lock', TOML_LOCK, pythonPackages, PYTHON],
  ['requirements.txt', 'a[b]==1.2.0 # why\n', pythonPackages, PYTHON],
  ['Cargo.lock', TOML_LOCK, others.rustCrates, { 'Cargo.toml': '[dependencies]\na = "1"\n' }],
  [
    'composer.lock',
    COMPOSER_LOCK,
    others.phpPackages,
    { 'vendor/composer/installed.json': COMPOSER_LOCK },
  ],
  [
    'go.mod',
    'require (\n\ta.org/a v1.2.0\n)\n',
    others.goModules,
    { 'go.sum': 'a.org/a v1.2.0 h1:x' },
  ],
  ['Gemfile.lock', 'DEPENDENCIES\n  a\n', others.rubyGems, { Gemfile: "gem 'a'\n" }],
])('%s gives a finding, or is refused', async (name, sample, check, beside) => {
  const project = new Repo(undefined, join(folder, name));
  project.write(beside);
  const findingFor = (text) => {
    project.write({ [name]: text });
    return check(new ProjectFiles(project.path));
  };
  expect(findingFor(sample).status).toBe('ok');
  expect(findingFor(`\uFEFF${sample.replaceAll('\n', '\r\n')}`)).toEqual(findingFor(sample));
  const damaged = [damagedText(sample, YAML)];
  if (sample.startsWith('{')) {
    const value = JSON.parse(sample);
    damaged.push(changesTo(value).map((changes) => JSON.stringify(changed(value, changes))));
  }
  await holds(60, fc.oneof(...damaged), (text) => {
    expect(unlessRefused(() => findingFor(text).status) ?? 'fail').toMatch(/^(ok|warn|fail)$/);
  });
});
