/** What the newest sessions were asked, as the prompt hook needs it. `build-subjects.ts` derives it. */
import { readFileSync } from 'node:fs';
import { termsOf } from '../../base/terms.js';
import type { SessionKey } from '../../events/session-key.js';
import type { Place } from '../../git/config-files.js';
import type { Unusualness } from './by-words.js';
import { subjectsPath, subjectsStamp } from './stamp.js';

/** A session that was asked to look into a problem. */
export interface Investigation extends SessionKey {
  author: string;
  day: string;
  /** Each way in which the problem was put. */
  reports: { text: string; terms: string[] }[];
}

export interface Subjects {
  /** While this holds, each of its sessions may still be named to an agent. */
  stamp: string;
  /** Differs once this clone's own sessions have changed, which only leaves some out. */
  index: string;
  /** The terms that this team's prompts often have, with what each still says. */
  usual: [term: string, unusualness: number][];
  /** Newest first. */
  investigations: Investigation[];
}

/** Hashes, ids and long numbers differ each time that one problem is met. */
const INCIDENTAL = /\b(?=[a-f-]*\d)[\da-f-]{6,}\b/g;

export function reportTerms(text: string): string[] {
  return [...new Set(termsOf(text.replace(INCIDENTAL, ' ')))];
}

/** Undefined when they are absent, damaged or out of date. */
export function readSubjects(place: Place): Subjects | undefined {
  try {
    const subjects = JSON.parse(readFileSync(subjectsPath(place), 'utf8')) as Subjects;
    return subjects.stamp === subjectsStamp(place) ? subjects : undefined;
  } catch {
    return undefined;
  }
}

export function unusualnessIn(subjects: Subjects | undefined): Unusualness {
  const usual = new Map(subjects?.usual);
  return (term) => usual.get(term) ?? 1;
}
