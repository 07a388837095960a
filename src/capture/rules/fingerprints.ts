/**
 * A secret or term that one process knows must be redacted by another, and must not be copied to
 * disk on the way. So a hook notes its length and two checksums, which are enough to find it in a text.
 */
import { checksum } from '../../base/checksum.js';
import type { SecretSpan, Kind } from '../../redact/spans.js';
import { foldTerms } from '../../redact/terms.js';
import { spellingsOf } from '../../redact/user-rules.js';

const BASE = 0x9e3779b1;

/** A polynomial, so that the next window's follows from this one's. */
function rollingHash(text: string): number {
  let hash = 0;
  for (let position = 0; position < text.length; position++) {
    hash = (Math.imul(hash, BASE) + text.charCodeAt(position)) | 0;
  }
  return hash;
}

function fingerprint(text: string): string {
  return `${text.length} ${rollingHash(text)} ${checksum(text)}`;
}

export function termFingerprints(terms: readonly string[]): string[] {
  return [...foldTerms(terms)].map(fingerprint);
}

export function secretFingerprints(secrets: readonly string[]): string[] {
  return [...new Set(secrets.flatMap(spellingsOf).map(fingerprint))];
}

/** Finds the texts that have these fingerprints. */
export class FingerprintSearch {
  private readonly all = new Set<string>();
  private readonly hashesByLength = new Map<number, Set<number>>();

  constructor(
    private readonly kind: Kind,
    fingerprints: Iterable<string>,
  ) {
    this.add(fingerprints);
  }

  get fingerprints(): string[] {
    return [...this.all];
  }

  add(fingerprints: Iterable<string>): void {
    for (const each of fingerprints) {
      const [length = 0, hash = 0] = each.split(' ', 2).map(Number);
      this.all.add(each);
      this.hashesByLength.set(length, (this.hashesByLength.get(length) ?? new Set()).add(hash));
    }
  }

  find(text: string): SecretSpan[] {
    const { kind } = this;
    return [...this.hashesByLength].flatMap(([length, hashes]) =>
      this.startsOf(text, length, hashes).map((start) => ({ start, end: start + length, kind })),
    );
  }

  private startsOf(text: string, length: number, hashes: ReadonlySet<number>): number[] {
    if (length > text.length) return [];
    let leadingWeight = 1;
    for (let power = 1; power < length; power++) leadingWeight = Math.imul(leadingWeight, BASE);

    const starts: number[] = [];
    let hash = rollingHash(text.slice(0, length));
    for (let start = 0; start + length <= text.length; start++) {
      if (hashes.has(hash) && this.all.has(fingerprint(text.slice(start, start + length)))) {
        starts.push(start);
      }
      const rest = hash - Math.imul(text.charCodeAt(start), leadingWeight);
      hash = (Math.imul(rest, BASE) + text.charCodeAt(start + length)) | 0;
    }
    return starts;
  }
}
