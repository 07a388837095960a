import { keyOf } from '../../events/line-key.js';

/** No longer than the shortest telling key. */
const OPENING_LENGTH = 10;
const MANY = 50;

/** Lines by their keys, joined into one text, in which it does not matter where lines break. */
export class KeyedText {
  readonly keys: string[];
  readonly text: string;
  /** Where each line starts in `text`, and then where the last one ends. */
  private readonly starts = [0];
  private byOpening: Map<string, number[]> | undefined;

  constructor(lines: readonly string[]) {
    this.keys = lines.map(keyOf);
    this.text = this.keys.join('');
    for (const [position, key] of this.keys.entries()) {
      this.starts.push(this.startOf(position) + key.length);
    }
  }

  startOf(position: number): number {
    return this.starts[position] ?? this.text.length;
  }

  /** The offsets at which a line starts and the text goes on with `key`. */
  offsetsOf(key: string): number[] {
    this.byOpening ??= this.indexOpenings();
    const alike = this.byOpening.get(key.slice(0, OPENING_LENGTH)) ?? [];
    // Among many lines that open alike, such as rows of data, only a whole line is looked for.
    const offsets = alike.length > MANY ? (this.byOpening.get(`\n${key}`) ?? []) : alike;
    return offsets.slice(0, MANY).filter((offset) => this.text.startsWith(key, offset));
  }

  /** The first line that ends after this offset. */
  lineAt(offset: number): number {
    let [low, high] = [0, this.keys.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (this.startOf(middle + 1) > offset) high = middle;
      else low = middle + 1;
    }
    return low;
  }

  private indexOpenings(): Map<string, number[]> {
    const index = new Map<string, number[]>();
    const note = (name: string, offset: number) => {
      const offsets = index.get(name);
      if (offsets) offsets.push(offset);
      else index.set(name, [offset]);
    };
    for (const [position, key] of this.keys.entries()) {
      if (key === '') continue;
      const offset = this.startOf(position);
      note(this.text.slice(offset, offset + OPENING_LENGTH), offset);
      note(`\n${key}`, offset);
    }
    return index;
  }
}
