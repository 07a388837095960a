import type { Key as InkKey } from 'ink';

/** A character as it was typed, or a name such as `up`, `enter` or `ctrl-d`. */
export type Key = string;

const NAMED: [keyof InkKey, Key][] = [
  ['upArrow', 'up'],
  ['downArrow', 'down'],
  ['leftArrow', 'left'],
  ['rightArrow', 'right'],
  ['pageUp', 'page-up'],
  ['pageDown', 'page-down'],
  ['home', 'home'],
  ['end', 'end'],
  ['return', 'enter'],
  ['escape', 'escape'],
  ['backspace', 'backspace'],
  // Most terminals send this for Backspace.
  ['delete', 'backspace'],
];
const CONTROLS: Partial<Record<string, Key>> = { '\r': 'enter', '\t': 'tab', '\x7f': 'backspace' };

/** Keys that are typed quickly reach us as one piece of text. */
export function keysOf(input: string, key: InkKey): Key[] {
  if (key.tab) return [key.shift ? 'shift-tab' : 'tab'];
  const named = NAMED.find(([flag]) => key[flag]);
  if (named) return [named[1]];
  if (key.ctrl) return [`ctrl-${input}`];
  return Array.from(input, (character) => {
    const code = character.charCodeAt(0);
    return (
      CONTROLS[character] ?? (code < 32 ? `ctrl-${String.fromCharCode(code + 96)}` : character)
    );
  });
}

export function isCharacter(key: Key): boolean {
  return /^.$/u.test(key);
}

/** How many lines a key moves by, in a window of this height. */
export function distanceOf(key: Key, height: number): number | undefined {
  const half = Math.ceil(height / 2);
  const moves: [Key[], Key[], number][] = [
    [['down', 'j', 'ctrl-n'], ['up', 'k', 'ctrl-p'], 1],
    [['ctrl-d'], ['ctrl-u'], half],
    [['page-down', 'ctrl-f', ' '], ['page-up', 'ctrl-b'], height],
    [['end', 'G'], ['home', 'g'], Infinity],
  ];
  for (const [forwards, backwards, distance] of moves) {
    if (forwards.includes(key)) return distance;
    if (backwards.includes(key)) return -distance;
  }
  return undefined;
}
