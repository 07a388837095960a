import { once } from 'node:events';
import { PassThrough } from 'node:stream';
import { text as textOf } from 'node:stream/consumers';
import picocolors from 'picocolors';
import { printable } from '../base/text.js';

type Stream = NodeJS.WritableStream & { isTTY?: boolean; columns?: number };
export type Colours = ReturnType<typeof picocolors.createColors>;

/** What lines are laid out for. */
export type Surface = Pick<Output, 'colours' | 'width'>;

const DEFAULT_WIDTH = 100;
// eslint-disable-next-line no-control-regex
const OUR_COLOURS = /(\x1b\[(?:[12]|22|3[1-69])m)/;
/** JSON leaves these as they are, and a terminal or a CI runner acts on them. */
const UNESCAPED_CONTROLS = /[\u007f-\u009f\u2028-\u202e\u2066-\u2069]|#(?=#\[)/g;

/** Everything that a command prints passes through here, so no control character can. */
export class Output {
  readonly colours: Colours;

  /** What `print` writes, without colours. */
  static async captured(print: (out: Output) => Promise<void>): Promise<string> {
    const stream = new PassThrough();
    const printed = textOf(stream);
    await print(new Output(stream, {}));
    stream.end();
    return printed;
  }

  constructor(
    private readonly stream: Stream,
    { NO_COLOR, FORCE_COLOR, TERM } = process.env,
  ) {
    const isForced = Boolean(FORCE_COLOR) && FORCE_COLOR !== '0';
    const isWanted = isForced || (this.isTerminal && TERM !== 'dumb');
    this.colours = picocolors.createColors(isWanted && !NO_COLOR);
  }

  get isTerminal(): boolean {
    return this.stream.isTTY === true;
  }

  /** Unlimited in a pipe, where a program may want every character. */
  get width(): number {
    return this.isTerminal ? this.stream.columns || DEFAULT_WIDTH : Infinity;
  }

  print(...lines: (string | readonly string[])[]): void {
    const all = lines.flat();
    if (all.length > 0) this.stream.write(`${this.sanitize(all.join('\n'))}\n`);
  }

  /** For GitHub Actions. The caller has escaped what is data in them. */
  workflowCommands(lines: readonly string[]): void {
    this.stream.write(`${printable(lines.join('\n'))}\n`);
  }

  /** A whole file of ours, in which the caller has escaped what is data. */
  document(text: string): void {
    this.stream.write(text);
  }

  json(data: unknown): void {
    this.stream.write(`${safeJson(data, 2)}\n`);
  }

  jsonLines(items: readonly unknown[]): void {
    for (const item of items) this.stream.write(`${safeJson(item)}\n`);
  }

  /** An object whose list may not fit in memory, so its items are made and written one by one. */
  async jsonList<Item>(
    fields: object,
    name: string,
    items: readonly Item[],
    make: (item: Item) => Promise<unknown>,
  ): Promise<void> {
    this.stream.write(safeJson({ ...fields, [name]: [] }).slice(0, -']}'.length));
    for (const [position, item] of items.entries()) {
      const text = `${position > 0 ? ',' : ''}\n${safeJson(await make(item))}`;
      if (!this.stream.write(text)) await once(this.stream, 'drain');
    }
    this.stream.write('\n]}\n');
  }

  /** One line that the next replaces, shown only on a terminal. Empty text clears it. */
  progress(text: string): void {
    if (this.isTerminal) this.stream.write(`\r\x1b[K${printable(text).slice(0, this.width - 1)}`);
  }

  /** Keeps our own colours, and no other control character. */
  sanitize(given: string): string {
    const text = process.env.GITHUB_ACTIONS ? withoutWorkflowCommands(given) : given;
    if (!this.colours.isColorSupported) return printable(text);
    const isColour = (position: number) => position % 2 === 1;
    return text
      .split(OUR_COLOURS)
      .map((part, position) => (isColour(position) ? part : printable(part)))
      .join('');
  }
}

/** A CI runner obeys a line that starts with `::`, and `##[` anywhere. */
export function withoutWorkflowCommands(text: string): string {
  return text.replace(/(?<=^[ \t]*:)(?=:)|(?<=#)(?=#(vso)?\[)/gm, '\u200b');
}

export function safeJson(data: unknown, indent?: number): string {
  const escape = (character: string) =>
    `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
  return JSON.stringify(data, null, indent).replace(UNESCAPED_CONTROLS, escape);
}
