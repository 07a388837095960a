import { expect, test } from 'vitest';
import { requestIn, typedPart } from '../../src/analysis/summary/wrappers.js';

const ASKED = 'Round the total';

test.each([
  `<system_instruction>\nYou run inside Acme.\n</system_instruction>\n\n${ASKED}`,
  `<user_query>\n${ASKED}\n</user_query>`,
  `<additional_data>a.js is open</additional_data>\n<user_query>${ASKED}</user_query>`,
  `<task>${ASKED}</task>\n<environment_details>\nLinux\n</environment_details>`,
  `${ASKED}\n<acme-hints kind="style">Be brief</acme-hints>`,
  `<acme_handoff><from>7</from><input>${ASKED}</input></acme_handoff>`,
  `# Context\n\nWork only in your folder.\n\n## Tasks\n\n${ASKED}`,
  `# Files mentioned\n\n## a.js\n\n## My request for Acme:\n${ASKED}`,
  `You are a careful engineer.\r\n\r\nTask: ${ASKED}`,
])('the request in %j', (prompt) => {
  expect(requestIn(prompt)).toBe(ASKED);
});

test.each([
  '<button>Pay</button> shows no icon',
  'Why is <system_instruction>this</system_instruction> in the page?',
  '# Fix the login\n\nIt loops.\n\n## Tasks\n\n- find out why',
  'The task: make it faster',
  '{"total": 3}',
])("%j is all the person's", (prompt) => {
  expect([typedPart(prompt), requestIn(prompt)]).toEqual([prompt, prompt]);
});

test('a log that the person tagged stays in their prompt, and a notice is none', () => {
  const prompt = `<error_log>boom</error_log>\n${ASKED}`;
  expect([typedPart(prompt), requestIn(prompt)]).toEqual([prompt, ASKED]);
  expect(typedPart('{"task_id":"b1","description":"Build"}')).toBe('');
  expect(typedPart('<task-notification>Done</task-notification>')).toBe('');
});
