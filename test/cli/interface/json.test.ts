import { describe, expect, test } from 'vitest';
import { COMMANDS } from '../../../src/cli/commands/index.js';
import { commandNamed, wordsOf } from '../../../src/cli/definition.js';
import { expectNoneGone } from '../../support/released-names.js';
import { ALWAYS_EMPTY, PRINT_NO_JSON, SHARED_SHAPES } from './json/declarations.js';
import * as memory from './json/memory-scenarios.js';
import * as reading from './json/reading-scenarios.js';
import * as setup from './json/setup-scenarios.js';
import { Shapes } from './json/shapes.js';
import * as sharing from './json/sharing-scenarios.js';

const shapes = new Shapes(SHARED_SHAPES);
const commandsRun = new Set();

/**
 * Runs the label's words, apart from any `<placeholder>`, then `args`, and keeps the shape of what
 * that prints under the label. A form of a command with a shape of its own has a label of its own.
 */
function see(repo, label, ...args) {
  const words = [...label.split(' ').filter((word) => !word.startsWith('<')), ...args];
  const { stdout, stderr } = repo.try(...words, '--json');
  expect(stdout, `what ${words.join(' ')} prints, beside "${stderr}"`).toMatch(/^[[{]/);
  commandsRun.add(commandNamed(words, COMMANDS));
  return shapes.add(label, JSON.parse(stdout));
}

describe('commands print JSON', () => {
  const scenarios = { ...reading, ...memory, ...sharing, ...setup };
  test.each(Object.keys(scenarios))('%s', (name) => scenarios[name](see, shapes));
});

// These judge what all the scenarios saw, so the file runs as a whole.
describe('the shapes', () => {
  test('cover every command that prints JSON', () => {
    const notRun = COMMANDS.filter((command) => !commandsRun.has(command));
    const names = notRun.map((command) => wordsOf(command).join(' '));
    expect(names.sort(), 'in no scenario').toEqual(Object.keys(PRINT_NO_JSON).sort());
  });

  test('agree where they are declared to be the same', () => {
    expect(shapes.disagreements()).toEqual([]);
  });

  test('have no array or table that was only seen empty, and no field only seen null', () => {
    expect(shapes.neverFilled(), 'never filled').toEqual(Object.keys(ALWAYS_EMPTY).sort());
  });

  test('have lost no released field, and changed no type', async () => {
    await expectNoneGone('json.txt', shapes.names());
  });
});
