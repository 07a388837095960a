import wrapAnsi from 'wrap-ansi';
import { messageOf } from '../../base/errors.js';
import type { Choice, ListScreen, Row } from '../screen.js';
import { distanceOf, type Key } from './keys.js';
import type { Host, Line, View } from './view.js';

const PREVIEW_HEIGHT = 4;
const LOWEST_WITH_PREVIEW = 12;
const PREVIEW_LENGTH = 1000;
const TYPING_PAUSE_MS = 300;

export class ListView implements View {
  query = '';
  private all: Row[] = [];
  private matching: Row[] = [];
  private passages = new Map<string, string>();
  private selected = 0;
  private top = 0;
  private isLoading = true;
  private loads = 0;
  private deeperSearch = Promise.resolve();
  private pause: NodeJS.Timeout | undefined;

  constructor(
    private readonly screen: ListScreen,
    private readonly host: Host,
  ) {}

  get title(): string {
    return this.screen.title;
  }

  get position(): string {
    const { length } = this.matching;
    return length === 0 ? '' : `${this.selected + 1} of ${length}${this.isLoading ? '+' : ''}`;
  }

  async load(): Promise<void> {
    const load = ++this.loads;
    try {
      for await (const rows of this.screen.load()) {
        if (load !== this.loads) return;
        this.all = rows;
        this.filter();
        this.host.redraw();
      }
    } finally {
      this.isLoading = false;
    }
    this.host.redraw();
    const notice = load === 1 && (await this.screen.notice?.());
    if (notice) this.host.tell(notice);
  }

  lines(): Line[] {
    if (this.matching.length === 0) return this.whyEmpty().map((text) => ({ text: `  ${text}` }));
    const { width } = this.host.size;
    const room = this.roomForRows();
    this.top = Math.min(this.top, this.selected, Math.max(0, this.matching.length - room));
    this.top = Math.max(this.top, this.selected - room + 1);
    const rows = Array.from({ length: room }, (_, offset): Line => {
      const text = this.matching[this.top + offset]?.line(width - 2) ?? '';
      const isSelected = this.top + offset === this.selected;
      return isSelected ? { text: `> ${text}`, style: 'selected' } : { text: `  ${text}` };
    });
    const heading = this.screen.heading?.(width - 2);
    const headings: Line[] = heading ? [{ text: `  ${heading}`, style: 'quiet' }] : [];
    return [...headings, ...rows, ...this.preview()];
  }

  hints(): [string, string][] {
    return this.row?.open ? [['enter', 'open']] : [];
  }

  choices(): Choice[] {
    return [...(this.row?.choices?.() ?? []), ...(this.screen.choices ?? [])];
  }

  search(query: string): void {
    if (query === this.query) return;
    this.query = query;
    this.passages = new Map();
    this.filter();
    if (query !== '') this.selected = 0;
    clearTimeout(this.pause);
    if (query.trim() === '' || !this.screen.searchDeeper) return;
    const start = () =>
      (this.deeperSearch = this.deeperSearch.then(() => this.searchDeeper(query)));
    this.pause = setTimeout(() => void start(), TYPING_PAUSE_MS).unref();
  }

  press(key: Key): void {
    const distance = distanceOf(key, this.roomForRows());
    if (distance !== undefined) this.select(this.selected + distance);
    else if (['enter', 'right', 'l'].includes(key) && this.row?.open)
      this.host.open(this.row.open());
  }

  private get row(): Row | undefined {
    return this.matching[this.selected];
  }

  private get hasPreview(): boolean {
    return this.all[0]?.preview !== undefined && this.host.size.height >= LOWEST_WITH_PREVIEW;
  }

  private roomForRows(): number {
    const taken = (this.screen.heading ? 1 : 0) + (this.hasPreview ? PREVIEW_HEIGHT + 1 : 0);
    return Math.max(1, this.host.size.height - taken);
  }

  private select(position: number): void {
    this.selected = Math.max(0, Math.min(position, this.matching.length - 1));
  }

  /** The selection stays on its row, or where that is gone, in its place. */
  private filter(): void {
    const kept = this.row?.id;
    const words = this.query.toLowerCase().split(/\s+/).filter(Boolean);
    this.matching = this.all.filter((row) => {
      const text = `${row.words} ${this.passages.get(row.id) ?? ''}`.toLowerCase();
      return words.every((word) => text.includes(word));
    });
    const position = this.matching.findIndex(({ id }) => id === kept);
    this.select(position < 0 ? this.selected : position);
  }

  private async searchDeeper(query: string): Promise<void> {
    if (query !== this.query) return;
    try {
      const passages = await this.screen.searchDeeper?.(query, (step) => this.host.tell(step));
      if (passages && query === this.query) this.passages = passages;
      this.filter();
      this.host.tell('');
    } catch (error) {
      this.host.tell(`The conversations could not be searched: ${messageOf(error)}`);
    }
  }

  private preview(): Line[] {
    const { row, host } = this;
    if (!this.hasPreview || !row) return [];
    const passage = this.passages.get(row.id);
    const lines = [...(passage ? [passage] : []), ...(row.preview?.() ?? [])];
    const text = host.clean(lines.join('\n').slice(0, PREVIEW_LENGTH));
    const wrapped = wrapAnsi(text, host.size.width - 2, { hard: true }).split('\n');
    return [
      { text: '─'.repeat(host.size.width), style: 'quiet' },
      ...wrapped.slice(0, PREVIEW_HEIGHT).map((line) => ({ text: `  ${line}` })),
    ];
  }

  private whyEmpty(): string[] {
    if (this.isLoading) return ['', 'Loading…'];
    return ['', ...(this.all.length > 0 ? ['Nothing matches.'] : this.screen.empty)];
  }
}
