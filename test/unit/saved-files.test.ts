/** Files as people, Windows and other programs save them. */
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { mcpFile } from '../../src/agents/codex/config-file.js';
import { freshProgress } from '../../src/agents/adapter.js';
import { adapterNamed } from '../../src/agents/registry.js';
import { parseSettings } from '../../src/config/settings-file.js';
import { learningMarkdown, parseLearnings } from '../../src/memory/markdown.js';
import { variablesInDotenv } from '../../src/base/dotenv.js';
import { pythonPackages } from '../../src/health/check/dependencies/python.js';
import { ProjectFiles } from '../../src/health/check/inspection.js';
import { scratchFolder } from '../support/fuzz.js';
import { linesOf, sampleFor } from '../support/samples.js';
import { Repo } from '../support/world.js';

const folder = scratchFolder();
const project = new Repo({ home: folder }, folder);
project.write({ '.venv/lib/python3/site-packages/flask-3.0.dist-info/RECORD': '' });

function requirementsFinding(content) {
  project.write({ 'requirements.txt': content });
  return pythonPackages(new ProjectFiles(folder));
}

function promptsIn(agent, name, content) {
  project.write({ [name]: content });
  const adapter = adapterNamed(agent);
  const [transcript] = adapter.findTranscripts(join(folder, name));
  const seen = [...adapter.readTranscript(transcript, freshProgress())].flat();
  return seen.filter(({ kind }) => kind === 'prompt').map(({ at, text }) => ({ at, text }));
}

const PROMPT = { at: '2026-03-14T09:00:00.000Z', text: 'Round the café total' };
const transcriptAt = (timestamp) =>
  linesOf([
    { type: 'summary' },
    { type: 'user', uuid: 'u1', sessionId: 's1', timestamp, message: { content: PROMPT.text } },
  ]);

describe.each([
  ['CRLF', (text) => text.replaceAll('\n', '\r\n')],
  ['mixed line ends', (text) => text.replace('\n', '\r\n')],
  ['a byte-order mark', (text) => `\uFEFF${text}`],
  ['blank lines', (text) => `\n${text.replaceAll('\n', '\n\n')}`],
  ['trailing spaces', (text) => text.replaceAll('\n', '  \n')],
  ['no last line break', (text) => text.trimEnd()],
])('with %s', (_, saved) => {
  test('.backstory.yml', () => {
    const text = saved('Capture: summary # ours\nredact:\n  terms: [Café]\n');
    const settings = { capture: 'summary', redact: { terms: ['Café'] } };
    expect(parseSettings(text, 'f')).toEqual({ settings, warnings: [] });
  });

  test('a learning', () => {
    const [read] = parseLearnings(saved('---\nKind: rule\ntags: [a, b]\n---\nUse cents\n'), 'f');
    expect([read.kind, read.tags, read.text.trim()]).toEqual(['rule', ['a', 'b'], 'Use cents']);
  });

  test("Codex's config", () => {
    const [file, text] = [mcpFile('f', 'joined'), saved('model = "x"\n[features]\nhooks = true\n')];
    expect(file.adding(text, 'f')).toContain('[mcp_servers.backstory]');
    expect(file.removing(file.adding(text, 'f'), 'f')).toBe(text);
  });

  test('.env.example', () => {
    const read = variablesInDotenv(saved('PORT=3000\nexport KEY="a"\n'));
    expect(read.map(({ name }) => name)).toEqual(['PORT', 'KEY']);
  });

  test('requirements.txt', () => {
    const { message } = requirementsFinding(saved('Flask==2.0\n# Ours\nrich\n'));
    expect(message).toContain('flask is 3.0, not 2.0 and rich is missing');
  });

  test('a transcript', () => {
    expect(promptsIn('claude-code', 's1.jsonl', saved(transcriptAt(PROMPT.at)))).toEqual([PROMPT]);
  });
});

test('requirements.txt with carriage returns alone is read, and in UTF-16 is refused', () => {
  expect(requirementsFinding('# Ours\rrich\r').message).toContain('rich is missing');
  expect(() => requirementsFinding(Buffer.from('\uFEFFrich\r\n', 'utf16le'))).toThrow(
    'requirements.txt is not UTF-8 text',
  );
});

test.each([
  ['latin1', 'line 2'],
  ['utf16le', 'line 1'],
])('a redaction term in %s is refused, and not lost', (encoding, line) => {
  const text = Buffer.from('redact:\n  terms: [Café]\n', encoding).toString();
  expect(() => parseSettings(text, 'f')).toThrow(`f, ${line}: this is not UTF-8 text`);
});

test.each(['s1.JSONL', 'session.txt'])('a transcript may be saved as %s', (name) => {
  expect(promptsIn('claude-code', name, transcriptAt(PROMPT.at))).toEqual([PROMPT]);
});

test.each(['2026-03-14T10:00:00+01:00', '2026-03-14 09:00:00Z', Date.parse(PROMPT.at)])(
  "a transcript's time may be written %s",
  (time) => expect(promptsIn('claude-code', 's1.jsonl', transcriptAt(time))).toEqual([PROMPT]),
);

test("OpenCode's export may begin with its messages", () => {
  const { info, messages } = JSON.parse(sampleFor(project, 'opencode/export.json'));
  const [first] = promptsIn('opencode', 'export.json', JSON.stringify({ messages, info }));
  expect(first.text).toContain('Add discount support');
});

test('a dotenv secret with an escaped backslash before an n is known by its value', () => {
  expect(variablesInDotenv(String.raw`KEY="a\\nb"`)[0].values).toContain(String.raw`a\nb`);
});

test('quotes and stars in an exported learning are imported as they were', () => {
  const learning = { author: '“Dev”', text: 'Steps\n---\n- *first*\n- “second”' };
  const [{ author, text }] = parseLearnings(learningMarkdown(learning), 'f');
  expect({ author, text: text.trim() }).toEqual(learning);
});
