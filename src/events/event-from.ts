import type { Origin } from './observation.js';

/** As `{ ...origin, ...fields }`. Node 20 takes ten times as long to add fields after a spread. */
export function eventFrom<const Fields extends object>(
  origin: Origin,
  fields: Fields,
): Origin & Fields {
  return Object.assign({}, origin, fields);
}
