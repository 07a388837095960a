import { messageOf } from '../../base/errors.js';
import type { Action, PageScreen, Screen, Tabs } from '../screen.js';
import { Field } from './field.js';
import type { Key } from './keys.js';
import { ListView } from './list-view.js';
import { PageView } from './page-view.js';
import type { Host, View } from './view.js';

const KEYS = `
  ↓ ↑, j k                  Move by a line
  Space, PgDn PgUp, ^F ^B   Move by a page; ^D and ^U by half of one
  g G, Home End             Go to the start, or the end
  Enter, →, l               Open
  Esc, ←, h                 Go back
  1 to 5, Tab               Switch between the tabs
  /                         Search as you type; Enter keeps it, Esc clears it
  n N                       The next match on a page, or the one before
  t T, f F                  The next turn or failure, or the one before
  ^R                        Load again
  q, ^C                     Quit

  While you type: ← → Home End move, ^W erases a word, ^U all before the cursor.
  The last line names the other keys that a screen has.`;

const helpScreen: PageScreen = {
  kind: 'page',
  title: 'Keys',
  load: () => Promise.resolve(KEYS.split('\n')),
};

/** What the keys mean at the moment. */
export type Mode =
  | { kind: 'moving' }
  | { kind: 'working' }
  | { kind: 'searching'; field: Field }
  | { kind: 'editing'; field: Field; action: Action }
  | { kind: 'asking'; action: Action };

export interface Surroundings {
  size: Host['size'];
  clean(text: string): string;
  redraw(): void;
  quit(): void;
}

/** The stack of open screens, and what each key does to it. It draws nothing. */
export class Browser implements Host {
  mode: Mode = { kind: 'moving' };
  message = '';
  tabs: { title: string; views: View[]; active: number; depth: number } | undefined;
  readonly stack: View[] = [];
  /** The views whose content is current. */
  private loaded = new WeakSet<View>();

  constructor(private readonly surroundings: Surroundings) {}

  get view(): View | undefined {
    return this.stack.at(-1);
  }

  get size() {
    return this.surroundings.size;
  }

  clean(text: string): string {
    return this.surroundings.clean(text);
  }

  redraw(): void {
    this.surroundings.redraw();
  }

  tell(message: string): void {
    this.message = message;
    this.redraw();
  }

  open(screen: Screen | Tabs): void {
    if (screen.kind === 'tabs') {
      const views = screen.screens.map((each) => this.viewOf(each));
      this.tabs = { title: screen.title, views, active: 0, depth: this.stack.length };
      this.switchTo(screen.first);
    } else {
      this.stack.push(this.viewOf(screen));
    }
  }

  /** Loads the view that is shown, unless it is current. */
  refresh(): void {
    const { view } = this;
    if (!view || this.loaded.has(view)) return;
    this.loaded.add(view);
    view.load().catch((error: unknown) => this.tell(messageOf(error)));
  }

  /** Tables and charts are laid out for a width. */
  resized(): void {
    for (const view of this.stack) if (view instanceof PageView) this.loaded.delete(view);
    this.refresh();
  }

  press(key: Key): void {
    const { mode, view } = this;
    if (key === 'ctrl-c' || !view) {
      this.surroundings.quit();
      return;
    }
    if (mode.kind === 'working') return;
    this.message = '';
    if (mode.kind === 'moving') this.move(key, view);
    else if (mode.kind === 'searching') this.search(key, mode.field, view);
    else if (mode.kind === 'editing') this.edit(key, mode.field, mode.action);
    else if (/^y$/i.test(key)) void this.run(mode.action, '');
    else this.mode = { kind: 'moving' };
    this.refresh();
    this.redraw();
  }

  /** Pasted text is only ever text, and never a run of commands. */
  paste(text: string): void {
    if (!('field' in this.mode)) return;
    for (const character of text.replace(/\p{Cc}+/gu, ' ')) this.press(character);
  }

  private move(key: Key, view: View): void {
    const choice = view.choices().find((each) => each.key === key);
    const tab = this.tabs?.active ?? 0;
    if (choice && 'open' in choice) this.open(choice.open());
    else if (choice) this.begin(choice);
    else if (key === 'q') this.surroundings.quit();
    else if (key === '/') this.mode = { kind: 'searching', field: new Field(view.query) };
    else if (key === '?' && view.title !== helpScreen.title) this.open(helpScreen);
    else if (key === 'escape' && view.query) view.search('');
    else if (['escape', 'left', 'h', 'backspace'].includes(key)) this.goBack();
    else if (key === 'tab' || key === 'shift-tab') this.switchTo(tab + (key === 'tab' ? 1 : -1));
    else if (this.tabs?.views[Number(key) - 1]) this.switchTo(Number(key) - 1);
    else if (key === 'ctrl-r') this.loaded = new WeakSet();
    else view.press(key);
  }

  private search(key: Key, field: Field, view: View): void {
    if (key === 'escape') view.search('');
    if (key === 'escape' || key === 'enter') this.mode = { kind: 'moving' };
    else if (field.press(key)) view.search(field.text);
    else view.press(key);
  }

  private edit(key: Key, field: Field, action: Action): void {
    if (key === 'escape') this.mode = { kind: 'moving' };
    else if (key === 'enter') void this.run(action, field.text);
    else field.press(key);
  }

  private begin(action: Action): void {
    if (action.question) this.mode = { kind: 'asking', action };
    else if (action.edits === undefined) void this.run(action, '');
    else this.mode = { kind: 'editing', action, field: new Field(action.edits) };
  }

  private async run(action: Action, text: string): Promise<void> {
    const before = this.mode;
    this.mode = { kind: 'working' };
    try {
      const outcome = await action.run({ text, onProgress: (step) => this.tell(step) });
      this.loaded = new WeakSet(this.view && [this.view]);
      // Until the rows are new, a key would act on what is no longer there.
      await this.view?.load();
      this.mode = { kind: 'moving' };
      this.tell(outcome);
    } catch (error) {
      // What was typed is not lost.
      this.mode = before.kind === 'editing' ? before : { kind: 'moving' };
      this.tell(messageOf(error));
    }
  }

  private goBack(): void {
    if (this.stack.length > 1) this.stack.pop();
    if (this.stack.length === this.tabs?.depth) this.tabs = undefined;
  }

  private switchTo(position: number): void {
    const { tabs } = this;
    const view = tabs?.views.at(position % tabs.views.length);
    if (!tabs || !view) return;
    tabs.active = tabs.views.indexOf(view);
    this.stack.splice(tabs.depth, Infinity, view);
  }

  private viewOf(screen: Screen): View {
    return screen.kind === 'list' ? new ListView(screen, this) : new PageView(screen, this);
  }
}
