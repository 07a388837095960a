import { createHash } from 'node:crypto';

/** 54 bits: of 300 million sessions with 10,000 events each, one has two that share an id. */
const LENGTH = 9;

/**
 * Stands for an agent's record id in event ids. Those are random, so they do not compress, and
 * whole they would take a sixth of what is stored. Changing this would record every event again.
 */
export function shortId(recordId: string): string {
  if (recordId.length <= LENGTH) return recordId;
  const digest = createHash('sha256').update(recordId).digest('base64url');
  // A leading hyphen would read as a flag.
  return digest.slice(0, LENGTH).replaceAll('-', '_');
}
