import fc from 'fast-check';
import { expect, it } from 'vitest';
import { createRedactor, redactBuiltIn } from '../../src/redact/redactor.js';
import { BARE_SECRETS, SECRETS } from '../support/secrets.js';

const RUN = { seed: 7, numRuns: 1500 };
const SYNTAX = [
  '\n',
  '\r\n',
  '\\n',
  ' ',
  '"',
  "'",
  '=',
  ': ',
  '@',
  '://',
  ';',
  '+',
  '-',
  '\u001b[0m',
];
const WORDS = ['password', 'TOKEN', 'curl -u ', 'Cookie: a=', '[REDACTED:token]', 'Acme'];

const noise = fc
  .array(fc.oneof(fc.constantFrom(...SYNTAX, ...WORDS), fc.string({ maxLength: 6 })))
  .map((parts) => parts.join(''));
const messyText = fc
  .array(fc.oneof(noise, fc.constantFrom(...SECRETS.map(({ text }) => text))), { maxLength: 6 })
  .map((parts) => parts.join(''));

const redact = await createRedactor({ terms: ['acme', 'token'], patterns: ['(?s)Cookie.*;'] });

it('changes nothing the second time', () => {
  fc.assert(
    fc.property(messyText, fc.constantFrom(redact, redactBuiltIn), (text, redactor) => {
      const once = redactor(text);
      expect(redactor(once)).toBe(once);
    }),
    RUN,
  );
});

it('keeps every line of a patch, with its marker', () => {
  const markersOf = (patch: string) => patch.split('\n').map((line) => line[0]);
  fc.assert(
    fc.property(messyText, fc.infiniteStream(fc.constantFrom('+', '-', ' ')), (text, markers) => {
      const lines = text.split('\n').map((line) => markers.next().value + line);
      const patch = lines.join('\n');
      expect(markersOf(redact(patch))).toEqual(markersOf(patch));
    }),
    RUN,
  );
});

it('lets no token survive, whatever surrounds it', () => {
  const border = fc.constantFrom(' ', '\n', '"', "'", '(', ',', '\\n', '\u001b[0m ');
  const token = fc.constantFrom(...BARE_SECRETS);
  fc.assert(
    fc.property(noise, border, token, noise, (before, edge, { secret }, after) => {
      expect(redactBuiltIn(before + edge + secret + edge + after)).not.toContain(secret);
    }),
    RUN,
  );
});

it('lets no secret survive in its context, whatever lines surround it', () => {
  const marker = fc.constantFrom('', '+', '-', ' ');
  fc.assert(
    fc.property(
      messyText,
      marker,
      fc.constantFrom(...SECRETS),
      noise,
      (before, mark, one, after) => {
        const lines = one.text.split('\n').map((line) => mark + line);
        const others = before.replaceAll(one.secret, '');
        expect(redactBuiltIn([others, ...lines, after].join('\n'))).not.toContain(one.secret);
      },
    ),
    RUN,
  );
});
