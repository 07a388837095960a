import { expect } from 'vitest';
import { reachableText } from './team.js';

const REASON_TO_SWEEP = ['--expires', '2020-01-01'];

/** Changes the team's memory at random, and keeps what should be true of it. */
export class MemoryHistory {
  /** `{id, action, words}`, where the words are unique, and some operations have none. */
  operations = [];
  purged = new Set();

  add(clone, pick) {
    const words = this.nextWords();
    const { id } = clone.json('learn', 'add', words, ...(pick % 2 ? REASON_TO_SWEEP : []));
    this.operations.push({ id, action: 'add', words });
  }

  edit(clone, pick) {
    const id = picked(clone.json('learn', 'list', '--all'), pick);
    if (!id) return;
    const words = this.nextWords();
    clone.run('learn', 'edit', id, words);
    this.operations.push({ id, action: 'edit', words });
  }

  retire(clone, pick) {
    const id = picked(clone.json('learn', 'list'), pick);
    if (!id) return;
    clone.run('learn', 'retire', id);
    this.operations.push({ id, action: 'retire' });
  }

  restore(clone, pick) {
    const gone = ['swept', 'retired'].flatMap((status) =>
      clone.json('learn', 'list', '--status', status),
    );
    const id = picked(gone, pick);
    if (!id) return;
    const { status, stderr } = clone.try('learn', 'restore', id);
    if (status === 0) return this.operations.push({ id, action: 'restore' });
    // A purge starts the history anew, and with it goes what had been swept away.
    expect({ stderr, purges: this.purged.size > 0 }).toEqual({
      stderr: expect.stringContaining('in no history'),
      purges: true,
    });
  }

  purge(clone, pick) {
    const id = picked(clone.json('learn', 'list', '--all'), pick);
    if (!id) return;
    expect(JSON.parse(clone.try('purge', id, '--yes', '--json').stdout).purged).toBe(true);
    this.purged.add(id);
  }

  expectAgreement(remote, clones) {
    const states = clones.map((clone) => ({
      present: clone.json('learn', 'list', '--all'),
      swept: clone.json('learn', 'list', '--status', 'swept').map(({ id }) => id),
    }));
    const [{ present, swept }] = states;
    for (const state of states) {
      expect(state.present).toEqual(present);
      expect(state.swept.toSorted()).toEqual(swept.toSorted());
    }

    const surviving = this.operations.filter(({ id }) => !this.purged.has(id));
    const presentIds = present.map(({ id }) => id);
    expect(new Set([...presentIds, ...swept])).toEqual(new Set(surviving.map(({ id }) => id)));
    const lineOf = (action, words = '') => `${action} ${words}`;
    for (const id of presentIds) {
      const made = surviving.filter((each) => each.id === id);
      const { operations } = clones.at(-1).json('learn', 'history', id);
      expect(operations.map(({ action, set }) => lineOf(action, set.text)).sort()).toEqual(
        made.map(({ action, words }) => lineOf(action, words)).sort(),
      );
    }

    const traces = this.operations
      .filter(({ id }) => this.purged.has(id))
      .flatMap(({ id, words }) => [id, words ?? id]);
    for (const repo of [remote, ...clones]) {
      const text = reachableText(repo);
      expect(traces.filter((trace) => text.includes(trace))).toEqual([]);
    }
  }

  nextWords() {
    return `lesson-${this.operations.length}-end`;
  }
}

function picked(items, pick) {
  return items.map(({ id }) => id).sort()[pick % items.length];
}
