/** What `screens/` describe and `terminal/` shows. Lines may hold our colours, and nothing else. */

export interface Action {
  key: string;
  label: string;
  /** Asks this first, and goes on only with a yes. */
  question?: string;
  /** Lets the person change this text first. */
  edits?: string;
  /** Returns what to tell the person. The screens are loaded again afterwards. */
  run(given: { text: string; onProgress: (step: string) => void }): Promise<string>;
}

/** A key that leads to another screen. */
export interface Link {
  key: string;
  label: string;
  open(): Screen;
}

export type Choice = Action | Link;

export interface Row {
  /** The same each time that the list is loaded. */
  id: string;
  line(width: number): string;
  /** What a search looks through. */
  words: string;
  /** Shown below the list while the row is selected. */
  preview?(): string[];
  open?(): Screen | Tabs;
  choices?(): Choice[];
}

export interface ListScreen {
  kind: 'list';
  title: string;
  heading?(width: number): string;
  /** Each list takes the place of the one before, so that the first rows can come early. */
  load(): AsyncIterable<Row[]>;
  empty: string[];
  choices?: Choice[];
  /** Something to tell once the rows are there. */
  notice?(): Promise<string | undefined>;
  /** A slower search. It gives the passages that it found, by the row's id. */
  searchDeeper?(query: string, onProgress: (step: string) => void): Promise<Map<string, string>>;
}

export interface PageScreen {
  kind: 'page';
  title: string;
  /** Lines that are longer than `width` are wrapped. */
  load(width: number): Promise<string[]>;
  choices?(): Choice[];
  /** Lines that a key jumps to: forwards, and with Shift backwards. */
  marks?: { key: string; label: string; pattern: RegExp }[];
}

export type Screen = ListScreen | PageScreen;

export interface Tabs {
  kind: 'tabs';
  title: string;
  screens: Screen[];
  first: number;
}
