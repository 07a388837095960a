import fc from 'fast-check';
import { parse } from 'jsonc-parser';
import { describe, expect, test } from 'vitest';
import { hookCommands, isHookCommand } from '../../src/agents/hook-command.js';
import { addEntries, blanksIn, removeEntries } from '../../src/agents/settings/entries.js';
import { JsonDocument } from '../../src/agents/settings/json-document.js';

const OURS = { ours: 2 };

/** One entry of each kind. */
const FILE = {
  entries: [
    { path: ['a', 'b'], as: 'item', value: OURS },
    { path: ['c', 'd'], as: 'property', value: OURS },
  ],
  findOurs: ({ a, c }) => [
    ...(Array.isArray(a?.b) ? a.b : []).flatMap((item, at) => (item?.ours ? [['a', 'b', at]] : [])),
    ...(c?.d?.ours ? [['c', 'd']] : []),
  ],
};

const open = (text) => new JsonDocument(text, 'settings.json');
const added = (text) => addEntries(open(text), FILE).text;
const removed = (text, blanks = {}) => removeEntries(open(text), FILE, blanks).text;

describe('adding entries', () => {
  test('follows the layout of the file, and leaves comments beside their lines', () => {
    expect(added('{\r\n\t"a": {"b": [1]}, /* x */\r\n\t"z": 1.0 // why\r\n}')).toBe(
      '{\r\n\t"a": {"b": [1,{"ours":2}]}, /* x */\r\n\t"z": 1.0, // why\r\n' +
        '\t"c": {\r\n\t\t"d": {\r\n\t\t\t"ours": 2\r\n\t\t}\r\n\t}\r\n}',
    );
    expect(added('{"z":1}')).toBe('{"z":1,"a":{"b":[{"ours":2}]},"c":{"d":{"ours":2}}}');
  });

  test('updates an old entry where it stands, and drops its copies', () => {
    expect(added('{"a":{"b":[{"ours":1},7,{"ours":2}]},"c":{"d":{"ours":1}}}')).toBe(
      '{"a":{"b":[{"ours":2},7]},"c":{"d":{"ours":2}}}',
    );
  });

  test('uses the last of two properties with one name', () => {
    expect(JSON.parse(added('{"a":{"b":[1]},"a":{"b":[2]}}')).a.b).toEqual([2, OURS]);
  });

  test.each([
    ['{\n"a": []}', 'line 2: "a" must be an object'],
    ['{"a": {\n\n"b": null}}', 'line 3: "a.b" must be a list'],
    ['{"c": {"d": {}}}', 'line 1: "c.d" is already used for something else'],
    ['{\r\n"x": 1\r\n"y": 2}', 'line 3: a comma is missing'],
    ['[]', 'line 1: the settings must be an object'],
  ])('refuses %j', (text, problem) => {
    expect(() => added(text)).toThrow(`settings.json, ${problem}`);
  });
});

describe('removing entries', () => {
  test.each([
    ['{"a":{"b":[{"ours":1}, 7]}}', '{"a":{"b":[7]}}'],
    ['{"a":{"b":[{"ours":1}]},\n"z":1}', '{"z":1}'],
    ['{"a":{"b":[7, // mine\n{"ours":1}]}}', '{"a":{"b":[7 // mine\n]}}'],
    ['{"a":{"b":[\n{"ours":1}, // mine\n7]}}', '{"a":{"b":[ // mine\n7]}}'],
    ['{"c":{/* mine */"d":{"ours":1}}}', '{"c":{/* mine */}}'],
  ])('from %j', (before, after) => {
    expect(removed(before)).toBe(after);
  });

  const gap = fc.constantFrom('', ' ', '\n', '\n  ', '\r\n\t', ' // c,\n', '/* } */');
  const container = (opening, closing, items) =>
    fc.tuple(items, fc.infiniteStream(gap), fc.boolean()).map(([all, gaps, endsInComma]) => {
      const space = () => gaps.next().value;
      const body = all.map((item) => space() + item + space()).join(',');
      return opening + body + (endsInComma && body ? ',' : '') + space() + closing;
    });
  const object = (properties) =>
    container(
      '{',
      '}',
      fc
        .tuple(fc.record(properties), fc.shuffledSubarray(Object.keys(properties)))
        .map(([values, names]) => names.map((name) => `"${name}": ${values[name]}`)),
    );
  const scalar = fc.constantFrom('1.50', '"http://é\\u0041"', '{ }', 'null');
  const list = container('[', ']', fc.array(scalar, { maxLength: 2 }));
  const root = object({ a: object({ b: list, x: scalar }), c: object({ x: scalar }), x: scalar });
  const texts = fc.tuple(fc.constantFrom('', '\uFEFF'), root, gap).map((parts) => parts.join(''));

  test('undoes adding to the byte, however the file is laid out', () => {
    const undoes = (text) => {
      const after = added(text);
      const [was, is] = [parse(text.trim()), parse(after.trim())];
      const a = { ...was.a, b: [...(was.a?.b ?? []), OURS] };
      expect(is).toEqual({ ...was, a, c: { ...was.c, d: OURS } });
      expect(open(after).firstLenientLine() === undefined).toBe(
        open(text).firstLenientLine() === undefined,
      );
      expect(added(after)).toBe(after);
      expect(removed(after, blanksIn(open(text), FILE))).toBe(text);
    };
    fc.assert(fc.property(texts, undoes), { seed: 1, numRuns: 1500 });
  });
});

test('a hook command is ours only when it does nothing else', () => {
  const written = [
    hookCommands('claude-code', 'Stop', 'project'),
    hookCommands('other', 'a.b', 'global'),
  ];
  for (const command of written.flatMap(Object.values)) {
    expect([isHookCommand(command), isHookCommand(`${command}; say done`)]).toEqual([true, false]);
  }
  expect(isHookCommand('backstory log Stop --from project; say done')).toBe(false);
  expect(isHookCommand('backstory log Stop')).toBe(true);
  expect(isHookCommand('backstory log Stop && say done')).toBe(false);
  expect(isHookCommand('echo backstory log Stop')).toBe(false);
});
