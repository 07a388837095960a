/** What programs write: JSON lines, patches, dates, names and git's packets. */
import { closeSync, openSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { applyPatch, createPatch } from 'diff';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseFiles, pathsInPatch } from '../../../src/agents/apply-patch.js';
import { readLines } from '../../../src/agents/jsonl/lines.js';
import { FLUSH, packet, splitPackets } from '../../../src/git/http/upload-pack.js';
import { timeSchema } from '../../../src/events/schema.js';
import { JsonClipper } from '../../../src/base/json-clipper.js';
import { asCount, asTime } from '../../../src/base/json.js';
import { hunksOfDiff, patchOf } from '../../../src/events/patch.js';
import { redactJson } from '../../../src/redact/json-values.js';
import { redactBuiltIn } from '../../../src/redact/redactor.js';
import { isSlug, sessionSlug } from '../../../src/events/session-key.js';
import { parseCommand } from '../../../src/shell/parse.js';
import { mirrorOf, segmentsOf } from '../../../src/store/index/paths.js';
import { damagedText, holds, scratchFolder, textOf } from '../../support/fuzz.js';
import { BARE_SECRETS } from '../../support/secrets.js';

const folder = scratchFolder();
const wellFormed = (words) => textOf(words).map((text) => text.toWellFormed());
const line = textOf(['a', 'b', '\u2028@@', '+', '*** '], 4).map((text) =>
  text.replace(/[\r\n]/g, ''),
);
const lines = fc.array(line, { minLength: 1, maxLength: 8 });
const joined = (all, mark = '') => all.map((each) => `${mark}${each}\n`).join('');
const content = lines.map((all) => joined(all));

test('lines and their offsets do not depend on how much is read at once', async () => {
  const path = join(folder, 'lines');
  await holds(200, wellFormed(['\n']), fc.integer({ min: 1, max: 9 }), (rest, readBytes) => {
    const bytes = Buffer.from(`{}${rest}\n`);
    writeFileSync(path, bytes);
    const file = openSync(path, 'r');
    const read = [...readLines(file, { start: 0, end: bytes.length }, readBytes)].flat();
    closeSync(file);
    expect(read.map(({ text }) => text)).toEqual(`{}${rest}`.split('\n'));
    for (const { text, offset } of read) {
      expect(bytes.toString('utf8', offset).split('\n')[0]).toBe(text);
    }
  });
});

function clipped(json, pieceBytes) {
  const [bytes, clipper] = [Buffer.from(json), new JsonClipper()];
  for (let start = 0; start < bytes.length; start += pieceBytes) {
    clipper.write(bytes.subarray(start, start + pieceBytes));
  }
  return clipper.end().toString();
}

test('the clipper leaves JSON of ordinary size as it is', async () => {
  const json = fc.json({ stringUnit: textOf([], 1) });
  await holds(300, json, fc.integer({ min: 1, max: 9 }), (text, pieceBytes) => {
    expect(clipped(text, pieceBytes)).toBe(text);
  });
});

test('the clipper keeps both ends of a huge string, and the JSON around it', async () => {
  const unit = wellFormed(['\\n', '\\', '\n']).filter((text) => text !== '');
  await holds(20, unit, fc.integer({ min: 50_000, max: 300_000 }), (text, pieceBytes) => {
    const huge = text.repeat(1_000_000 / text.length);
    const { kept, after } = JSON.parse(
      clipped(JSON.stringify({ kept: huge, after: text }), pieceBytes),
    );
    const [head, tail] = kept.split('\n[cut]\n');
    expect([huge.startsWith(head), huge.endsWith(tail), after]).toEqual([true, true, text]);
  });
});

test('no token survives in a JSON value, however often it was encoded', async () => {
  const wrappers = fc.array(
    fc.constantFrom(
      (inner) => [inner, 'next'],
      (inner) => ({ inner }),
      (inner) => ({ [JSON.stringify(inner)]: 1 }),
      JSON.stringify,
    ),
    { maxLength: 4 },
  );
  await holds(
    300,
    fc.constantFrom(...BARE_SECRETS),
    textOf(),
    wrappers,
    ({ secret }, noise, all) => {
      const value = all.reduce((inner, wrap) => wrap(inner), `${noise}\n${secret}\n${noise}`);
      expect(JSON.stringify(redactJson(value, redactBuiltIn))).not.toContain(secret);
    },
  );
});

test('a quoted shell word is read back as it was', async () => {
  await holds(300, fc.array(textOf(['$(', '`', ';', '|']), { maxLength: 4 }), (words) => {
    const quoted = words.map((word) => `'${word.replaceAll("'", "'\\''")}'`);
    expect(parseCommand(`tool ${quoted.join(' ')}`)).toMatchObject([{ args: words }]);
  });
});

test('a stored patch turns the old file into the new one', async () => {
  await holds(200, content, content, (before, after) => {
    fc.pre(before !== after);
    const { text, added, removed } = patchOf({
      hunks: hunksOfDiff(createPatch('a', before, after)),
    });
    expect(applyPatch(before, `${text}\n`)).toBe(after);
    expect(added - removed).toBe(after.split('\n').length - before.split('\n').length);
  });
});

test('a damaged diff gives whole hunks or none', async () => {
  await holds(300, damagedText(createPatch('a', 'a\nb\nc\n', 'a\nB\nc\n'), ['@@']), (diff) => {
    const { text } = patchOf({ hunks: hunksOfDiff(diff) });
    expect(text).toMatch(/^$|^@@ -\d+,\d+ \+\d+,\d+ @@\n/);
  });
});

test('apply_patch gives back the files that went into it', async () => {
  await holds(200, lines, lines, fc.constantFrom('\n', '\r\n'), (created, removed, lineEnd) => {
    const patch = [
      `*** Begin Patch\n*** Add File: a b.js\n${joined(created, '+')}`,
      `*** Update File: c.js\n*** Move to: d.js\n@@\n${joined(removed, '-')}+new\n`,
      '*** Delete File: e.js\n*** End Patch',
    ]
      .join('')
      .replaceAll('\n', lineEnd);
    const replacements = [{ before: joined(removed), after: 'new\n' }];
    expect(parseFiles(patch)).toEqual([
      { file: 'a b.js', op: 'write', change: { created: joined(created) } },
      { file: 'c.js', op: 'edit', movedTo: 'd.js', change: { replacements } },
      { file: 'e.js', op: 'delete' },
    ]);
    expect(pathsInPatch(patch)).toEqual(['a b.js', 'c.js', 'd.js', 'e.js']);
  });
});

test('a time is one that can be stored, or none', async () => {
  const given = fc.oneof(damagedText('2026-02-28T23:59:59.000Z', ['9', '3']), fc.double());
  await holds(500, given, (value) => {
    const time = asTime(value);
    if (time !== undefined) expect(asTime(timeSchema.parse(time))).toBe(time);
  });
});

test('counts can be added up', async () => {
  await holds(100, fc.maxSafeInteger(), (value) => {
    expect(Number.isSafeInteger(100 * (asCount(value) ?? 0))).toBe(true);
  });
});

test('any session id gives a safe name, from which it can be read', async () => {
  await holds(500, wellFormed(['.lock', '@{', 'a'.repeat(70)]), (id) => {
    fc.pre(id !== '');
    const slug = sessionSlug({ agent: 'amp', id });
    expect(isSlug(slug), slug).toBe(true);
    if (!slug.includes('+')) expect(decodeURIComponent(slug)).toBe(`amp.${id}`);
  });
});

test('any path is read back from its mirror in the index', async () => {
  await holds(300, wellFormed(['.git', '%41', '_']), (path) => {
    expect(segmentsOf(`${mirrorOf(path)}/0`)).toEqual(path.split('/'));
  });
});

test("git's packets are read back, and an answer that was cut is never whole", async () => {
  await holds(200, fc.array(wellFormed(['0000'])), fc.nat(), (sent, cut) => {
    const answer = Buffer.from(sent.map(packet).join('') + FLUSH);
    const { packets, isWhole } = splitPackets(answer);
    expect([packets.map(String), isWhole]).toEqual([sent.map((each) => `${each}\n`), true]);
    expect(splitPackets(answer.subarray(0, cut % answer.length)).isWhole).toBe(false);
  });
});
