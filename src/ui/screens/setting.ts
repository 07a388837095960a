import type { Backstory } from '../../app/backstory.js';
import type { SessionFilter } from '../../app/filters.js';
import type { Colours } from '../../cli/output.js';
import { oneLine } from '../../model/text.js';

/** What every screen of a project is made from. */
export interface Setting {
  backstory: Backstory;
  filter: SessionFilter;
  colours: Colours;
}

/** A cell of a fixed width, since a long list is laid out only for the rows in view. */
export function cell(text: string, width: number): string {
  return oneLine(text, width).padEnd(width);
}
