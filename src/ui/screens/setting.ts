import type { Backstory } from '../../api/backstory.js';
import { oneLine } from '../../base/text.js';
import type { SessionFilter } from '../../reading/filters.js';
import type { Colours } from '../../render/output.js';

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
