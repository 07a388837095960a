import type { Choice, Screen, Tabs } from '../screen.js';
import type { Key } from './keys.js';

export interface Line {
  text: string;
  style?: 'selected' | 'quiet';
}

/** What a view may ask of the browser around it. */
export interface Host {
  /** The room for the view itself. */
  readonly size: { width: number; height: number };
  /** Text that holds no control character but our colours. */
  clean(text: string): string;
  redraw(): void;
  tell(message: string): void;
  open(screen: Screen | Tabs): void;
}

/** A screen, with the place that the person has reached in it. */
export interface View {
  readonly title: string;
  /** Such as "3 of 87". */
  readonly position: string;
  readonly query: string;
  load(): Promise<void>;
  lines(): Line[];
  /** The keys of its own, for the legend. */
  hints(): [key: string, label: string][];
  choices(): Choice[];
  search(query: string): void;
  press(key: Key): void;
}
