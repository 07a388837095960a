import { shortHash } from '../../base/hash.js';

export const ITEM_ID = /^[LFJT][0-9a-f]{8}$/;

/** A hash, never a counter, so that teammates who are offline cannot collide. */
export function itemId(letter: 'L' | 'F' | 'J' | 'T', seed: string): string {
  return letter + shortHash(seed, 8);
}

/** The same words are the same learning, whoever writes them and in whichever session. */
export function learningId(text: string, attempt = 0): string {
  return itemId('L', `${attempt} ${comparableText(text)}`);
}

export function comparableText(text: string): string {
  return text.normalize().toLowerCase().replace(/\s+/g, ' ').trim().replace(/[.!]$/, '');
}

/** The name under which a purge bans an item. No session's slug has a colon. */
export function itemSlug(id: string): string {
  return `item:${id}`;
}
