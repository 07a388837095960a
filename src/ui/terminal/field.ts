import { isCharacter, type Key } from './keys.js';

/** Text that is being typed, with the keys of a shell's prompt. */
export class Field {
  private characters: string[];
  private cursor: number;

  constructor(text: string) {
    this.characters = Array.from(text);
    this.cursor = this.characters.length;
  }

  get text(): string {
    return this.characters.join('');
  }

  /** The text around the cursor, on one line of about `length` characters. */
  around(length: number): { before: string; at: string; after: string } {
    const shown = this.characters.map((character) => (character === '\n' ? '↵' : character));
    const start = Math.max(
      0,
      Math.min(this.cursor - Math.floor(length / 2), shown.length - length),
    );
    return {
      before: shown.slice(start, this.cursor).join(''),
      at: shown[this.cursor] ?? ' ',
      after: shown.slice(this.cursor + 1, start + length).join(''),
    };
  }

  /** Whether the key was one for editing. */
  press(key: Key): boolean {
    const { cursor, characters } = this;
    if (isCharacter(key)) characters.splice(this.cursor++, 0, key);
    else if (key === 'left') this.cursor = Math.max(0, cursor - 1);
    else if (key === 'right') this.cursor = Math.min(characters.length, cursor + 1);
    else if (key === 'home' || key === 'ctrl-a') this.cursor = 0;
    else if (key === 'end' || key === 'ctrl-e') this.cursor = characters.length;
    else if (key === 'backspace') this.eraseBackTo(Math.max(0, cursor - 1));
    else if (key === 'ctrl-u') this.eraseBackTo(0);
    else if (key === 'ctrl-w') this.eraseBackTo(this.wordStart());
    else if (key === 'ctrl-k') characters.splice(cursor);
    else return false;
    return true;
  }

  private wordStart(): number {
    const word = Array.from(this.characters.slice(0, this.cursor).join('').trimEnd());
    return word.findLastIndex((character) => /\s/.test(character)) + 1;
  }

  private eraseBackTo(position: number): void {
    this.characters.splice(position, this.cursor - position);
    this.cursor = position;
  }
}
