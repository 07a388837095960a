import type Database from 'libsql';
import { shorten } from '../base/text.js';
import type { Entry, Subject } from './entry.js';
import type { Passage } from './passages.js';
import {
  impact,
  termsOfPassages,
  weightedCounts,
  weightedLength,
  type PassageTerms,
} from './scoring.js';

/**
 * An entry's terms are filed by how much it is about each. So a search for a common word reads the
 * entries that are most about it, and need not read them all.
 */
export const TIERS = [
  { column: 'strong', least: 0.6, usual: 0.75 },
  { column: 'fair', least: 0.25, usual: 0.4 },
  { column: 'weak', least: 0, usual: 0.15 },
] as const;

/** Fixed, so that an entry's tiers do not depend on the other entries. */
const USUAL_LENGTH = 1000;
/** Lists are read from the highest id down, so learnings come before sessions. */
const FIRST_ID = { session: 0, learning: 2 ** 40 };
const IDS_PER_KIND = 2 ** 40 - 1;
const COMPLETIONS = 5;

const SCHEMA = `
  CREATE TABLE IF NOT EXISTS notes (name TEXT PRIMARY KEY, value TEXT);
  CREATE TABLE IF NOT EXISTS entries (
    id INTEGER PRIMARY KEY, key TEXT UNIQUE, version TEXT, subject TEXT, gist TEXT);
  CREATE TABLE IF NOT EXISTS bodies (id INTEGER PRIMARY KEY, terms TEXT, passages TEXT);
  CREATE TABLE IF NOT EXISTS vectors (id INTEGER PRIMARY KEY, whole BLOB, passages BLOB);
  CREATE VIRTUAL TABLE IF NOT EXISTS postings USING fts5(
    strong, fair, weak, tokenize = ascii, detail = column, content = '', contentless_delete = 1);
  CREATE TABLE IF NOT EXISTS vocabulary (term TEXT PRIMARY KEY, passages INTEGER) WITHOUT ROWID;`;

/** Rows of the vocabulary that hold sums. No term has a space. */
const TOTALS = { passages: ' passages', entries: ' entries', length: ' length' };

const GIST_LENGTH = 1000;
const IN_GIST = ['learning', 'intent', 'prompt', 'plan'];

/** Packed, from the installed model. */
export interface EntryVectors {
  whole: Buffer;
  passages: Buffer;
}

/** The tables of the search cache. What they hold was validated on its way in. */
export class SearchIndex {
  private readonly statements = new Map<string, Database.Statement>();
  /** Changes to the vocabulary, which are cheaper to write together. */
  private readonly uncounted = new Map<string, number>();

  constructor(private readonly database: Database.Database) {
    database.exec(SCHEMA);
  }

  note(name: string): string | undefined {
    return this.rows<[string]>('SELECT value FROM notes WHERE name = ?', name)[0]?.[0];
  }

  setNote(name: string, value: string): void {
    this.run('INSERT OR REPLACE INTO notes VALUES (?, ?)', name, value);
  }

  /** By key. */
  versions(kind: Subject['kind']): Map<string, string> {
    const sql = 'SELECT key, version FROM entries WHERE id BETWEEN ? AND ?';
    return new Map(this.rows<[string, string]>(sql, ...idRange(kind)));
  }

  versionOf(key: string): string | undefined {
    return this.rows<[string]>('SELECT version FROM entries WHERE key = ?', key)[0]?.[0];
  }

  put({ key, version, subject, passages }: Entry): void {
    this.remove(key);
    const range = idRange(subject.kind);
    const last = 'SELECT id FROM entries WHERE id BETWEEN ? AND ? ORDER BY id DESC LIMIT 1';
    const id = (this.rows<[number]>(last, ...range)[0]?.[0] ?? range[0]) + 1;
    const terms = termsOfPassages(passages);
    const entry = [id, key, version, JSON.stringify(subject), gistOf(passages)];
    const body = [id, JSON.stringify(terms), JSON.stringify(passages)];
    this.run('INSERT INTO entries VALUES (?, ?, ?, ?, ?)', ...entry);
    this.run('INSERT INTO bodies VALUES (?, ?, ?)', ...body);
    const posting = 'INSERT INTO postings (rowid, strong, fair, weak) VALUES (?, ?, ?, ?)';
    this.run(posting, BigInt(id), ...inTiers(terms));
    this.count(terms, 1);
  }

  remove(key: string): void {
    for (const [id] of this.rows<[number]>('SELECT id FROM entries WHERE key = ?', key)) {
      this.count(this.terms(id), -1);
      for (const table of ['entries', 'bodies', 'vectors', 'postings']) {
        this.run(`DELETE FROM ${table} WHERE rowid = ?`, BigInt(id));
      }
    }
  }

  /** Must follow `put` and `remove`. */
  recount(): void {
    const changes = JSON.stringify(Object.fromEntries(this.uncounted));
    this.run(
      `INSERT INTO vocabulary SELECT key, value FROM json_each(?) WHERE true
        ON CONFLICT DO UPDATE SET passages = passages + excluded.passages`,
      changes,
    );
    this.run(
      'DELETE FROM vocabulary WHERE passages = 0 AND term IN (SELECT key FROM json_each(?))',
      changes,
    );
    this.uncounted.clear();
  }

  /** How many passages have the term. */
  holders(term: string): number {
    return this.rows<[number]>('SELECT passages FROM vocabulary WHERE term = ?', term)[0]?.[0] ?? 0;
  }

  get passageCount(): number {
    return this.holders(TOTALS.passages);
  }

  get meanLength(): number {
    return this.holders(TOTALS.length) / this.holders(TOTALS.entries);
  }

  /** A few terms that start with this. */
  completions(start: string): string[] {
    const sql = 'SELECT term FROM vocabulary WHERE term > ? AND term < ? LIMIT ?';
    return this.rows<[string]>(sql, start, `${start}\u{10ffff}`, COMPLETIONS).flat();
  }

  /** The entries that have all of the terms, the last added first. */
  matching(terms: readonly string[], limit: number, column?: string): number[] {
    const all = terms.map((term) => `"${term.replaceAll('"', '""')}"`).join(' AND ');
    const sql = `SELECT json_group_array(rowid) FROM
      (SELECT rowid FROM postings WHERE postings MATCH ? ORDER BY rowid DESC LIMIT ?)`;
    return this.json(sql, column ? `${column}: (${all})` : all, limit) as number[];
  }

  /** The texts that stand for the last added entries, by id. */
  gists(kind: Subject['kind'], limit: number): [number, string][] {
    const sql = 'SELECT id, gist FROM entries WHERE id BETWEEN ? AND ? ORDER BY id DESC LIMIT ?';
    return this.rows(sql, ...idRange(kind), limit);
  }

  /** Drops the vectors of any other model. `id` is empty for none. */
  useModel(id: string): void {
    if ((this.note('model') ?? '') === id) return;
    this.run('DELETE FROM vectors');
    this.setNote('model', id);
  }

  /** Of the last added entries, by id. Null for one that has none yet. */
  wholeVectors(kind: Subject['kind'], limit: number): [number, Buffer | null][] {
    const sql = `SELECT id, whole FROM entries LEFT JOIN vectors USING (id)
      WHERE id BETWEEN ? AND ? ORDER BY id DESC LIMIT ?`;
    return this.rows(sql, ...idRange(kind), limit);
  }

  vectors(id: number): EntryVectors | undefined {
    const [row] = this.rows<[Buffer, Buffer]>(
      'SELECT whole, passages FROM vectors WHERE id = ?',
      id,
    );
    return row && { whole: row[0], passages: row[1] };
  }

  putVectors(id: number, { whole, passages }: EntryVectors): void {
    this.run('INSERT INTO vectors VALUES (?, ?, ?)', id, whole, passages);
  }

  subject(id: number): Subject {
    return this.json('SELECT subject FROM entries WHERE id = ?', id) as Subject;
  }

  terms(id: number): PassageTerms[] {
    return this.json('SELECT terms FROM bodies WHERE id = ?', id) as PassageTerms[];
  }

  passages(id: number): Passage[] {
    return this.json('SELECT passages FROM bodies WHERE id = ?', id) as Passage[];
  }

  private count(passages: readonly PassageTerms[], change: 1 | -1): void {
    const add = (term: string, amount = 1) =>
      this.uncounted.set(term, (this.uncounted.get(term) ?? 0) + change * amount);
    add(TOTALS.entries);
    add(TOTALS.passages, passages.length);
    add(TOTALS.length, Math.ceil(weightedLength(passages)));
    for (const [, terms] of passages) for (const term of new Set(terms)) add(term);
  }

  private json(sql: string, ...values: unknown[]): unknown {
    return JSON.parse(this.rows<[string]>(sql, ...values)[0]?.[0] ?? '');
  }

  private rows<Row>(sql: string, ...values: unknown[]): Row[] {
    return this.prepared(sql).raw().all(values) as Row[];
  }

  private run(sql: string, ...values: unknown[]): void {
    this.prepared(sql).run(values);
  }

  private prepared(sql: string): Database.Statement {
    const statement = this.statements.get(sql) ?? this.database.prepare(sql);
    this.statements.set(sql, statement);
    return statement;
  }
}

function idRange(kind: Subject['kind']): [number, number] {
  return [FIRST_ID[kind], FIRST_ID[kind] + IDS_PER_KIND];
}

function gistOf(passages: readonly Passage[]): string {
  const texts = passages.filter(({ source }) => IN_GIST.includes(source)).map(({ text }) => text);
  return shorten(texts.join('\n'), GIST_LENGTH);
}

function inTiers(passages: readonly PassageTerms[]): string[] {
  const relativeLength = weightedLength(passages) / USUAL_LENGTH;
  const columns = TIERS.map((): string[] => []);
  for (const [term, count] of weightedCounts(passages)) {
    const share = impact(count, relativeLength);
    columns[TIERS.findIndex(({ least }) => share >= least)]?.push(term);
  }
  return columns.map((terms) => terms.join(' '));
}
