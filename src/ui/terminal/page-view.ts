import { stripVTControlCharacters } from 'node:util';
import type { Choice, PageScreen } from '../screen.js';
import { distanceOf, type Key } from './keys.js';
import type { Host, Line, View } from './view.js';
import { WrappedText, type Place } from './wrapped-text.js';

export class PageView implements View {
  query = '';
  private text = new WrappedText(['Loading…'], 1);
  private plain: string[] = [];
  private top: Place = { line: 0, row: 0 };
  /** The line that a search or a jump has led to. */
  private found: number | undefined;

  constructor(
    private readonly screen: PageScreen,
    private readonly host: Host,
  ) {}

  get title(): string {
    return this.screen.title;
  }

  get position(): string {
    const last = this.visibleRows().at(-1)?.line ?? 0;
    return this.plain.length === 0 ? '' : `${Math.round((100 * (last + 1)) / this.plain.length)}%`;
  }

  async load(): Promise<void> {
    const lines = await this.screen.load(this.host.size.width);
    const text = this.host.clean(lines.join('\n'));
    const markBefore = this.markedLines().findLastIndex((line) => line <= this.top.line);
    const plain = stripVTControlCharacters(text).split('\n');
    const hasChanged = plain.length !== this.plain.length;
    this.plain = plain;
    this.text = new WrappedText(text.split('\n'), this.host.size.width);
    // When lines have come or gone, the reader stays in the same turn.
    if (hasChanged) this.top = { line: this.markedLines()[markBefore] ?? 0, row: 0 };
    this.found = undefined;
    this.move(0);
    this.host.redraw();
  }

  lines(): Line[] {
    return this.visibleRows().map(({ line, text }) =>
      line === this.found ? { text, style: 'selected' } : { text },
    );
  }

  hints(): [string, string][] {
    const marks = (this.screen.marks ?? []).map(({ key, label }): [string, string] => [key, label]);
    return this.query ? [['n', 'next match'], ...marks] : marks;
  }

  choices(): Choice[] {
    return this.screen.choices?.() ?? [];
  }

  search(query: string): void {
    this.query = query;
    this.found = undefined;
    if (query) this.jump((line) => this.matches(line), 1, `Nothing matches.`);
  }

  press(key: Key): void {
    const distance = distanceOf(key, this.host.size.height);
    const letter = key.toLowerCase();
    const direction = key === letter ? 1 : -1;
    const mark = this.screen.marks?.find((each) => each.key === letter);
    if (distance !== undefined) {
      this.found = undefined;
      this.move(distance);
    } else if (mark) {
      this.jump((line) => mark.pattern.test(line), direction, `There is no ${mark.label}.`);
    } else if (letter === 'n' && this.query) {
      this.jump((line) => this.matches(line), direction, 'Nothing matches.');
    }
  }

  private visibleRows() {
    const { width, height } = this.host.size;
    if (width !== this.text.width) this.text = new WrappedText(this.text.lines, width);
    return this.text.rowsFrom(this.top, height);
  }

  private matches(line: string): boolean {
    return line.toLowerCase().includes(this.query.toLowerCase());
  }

  private markedLines(): number[] {
    const pattern = this.screen.marks?.[0]?.pattern;
    return this.plain.flatMap((line, position) => (pattern?.test(line) ? position : []));
  }

  private move(distance: number): void {
    this.top = this.text.moved(this.top, distance, this.host.size.height);
  }

  /** It goes round at either end. */
  private jump(fits: (line: string) => boolean, direction: 1 | -1, otherwise: string): void {
    const { length } = this.plain;
    const start = this.found ?? this.top.line - Math.max(0, direction);
    for (let step = 1; step <= length; step++) {
      const line = (start + direction * step + length) % length;
      if (!fits(this.plain[line] ?? '')) continue;
      this.found = line;
      this.top = { line, row: 0 };
      this.move(-2);
      return;
    }
    this.host.tell(otherwise);
  }
}
