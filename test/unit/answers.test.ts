import { expect, test } from 'vitest';
import { turnContexts } from '../../src/review/links/turn.js';

const REQUEST = 'Find out why the invoice export is slow';
const OFFER = 'The export reads each customer twice. Shall I cache the customers?';
const LIST = `Three causes:

1. **No index** on orders
   1. not on the date
2. Customers are read twice
3. The PDF font is loaded for each page

Which shall I fix?`;

/** Prompts and replies in turn, and then an edit. */
function contextAfter(...said) {
  const events = said.map((text, at) => ({ id: `${at}`, kind: at % 2 ? 'reply' : 'prompt', text }));
  return turnContexts([...events, { id: 'edit', kind: 'edit' }])('edit');
}

test.each([
  'yes',
  'Sure, go ahead',
  'ja, mach das',
  'да',
  'はい、お願いします',
  '好的',
  'ndiyo tafadhali',
  '👍',
])('"%s" answers the offer', (prompt) => {
  expect(contextAfter(REQUEST, OFFER, prompt)).toMatchObject({
    prompt,
    proposal: OFFER,
    request: REQUEST,
  });
});

test.each(['do 1 and 3', 'fais 1 et 3', '１と３をやって', '#3, #1'])(
  '"%s" names items',
  (prompt) => {
    expect(contextAfter(REQUEST, LIST, prompt).proposal).toBe(
      '1. **No index** on orders\n3. The PDF font is loaded for each page',
    );
  },
);

test.each([
  ['2-3', LIST, '2. Customers are read twice\n3. The PDF font is loaded for each page'],
  ['go with B', '**Option A**: cache\n\n**Option B**: index', '**Option B**: index'],
  ['the 2 please', '| 1 | cache |\n| 2 | index |', '| 2 | index |'],
  ['2', 'Either:\n- cache\n- index', '- index'],
])('"%s" finds its item in any list', (prompt, reply, proposal) => {
  expect(contextAfter(REQUEST, reply, prompt).proposal).toBe(proposal);
});

test('a list is worked off over several turns', () => {
  expect(contextAfter(REQUEST, LIST, 'do 1', 'Added the index.', 'now 2')).toMatchObject({
    proposal: '2. Customers are read twice',
    request: REQUEST,
  });
});

test.each([
  ['Add coupons', 'Done.'],
  ['Add a timeout of 2 seconds to the export of invoices', LIST],
  ['Add a retry to the export of invoices', 'a) cache\nb) index'],
  ['請求書のエクスポートにキャッシュを追加してください', OFFER],
])('"%s" stands by itself', (prompt, reply) => {
  const { proposal, request } = contextAfter(REQUEST, reply, prompt);
  expect([proposal, request]).toEqual([undefined, undefined]);
});
