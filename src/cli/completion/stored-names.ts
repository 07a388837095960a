import type { Backstory } from '../../api/backstory.js';

export interface Candidate {
  value: string;
  description: string;
}

const RECENT_SESSIONS = 200;
/** Teammates choose their ids, and a shell would run other characters. */
const SAFE_IN_A_SHELL = /^\w[\w.-]*$/;

const READERS = {
  async sessions(backstory: Backstory) {
    const records = await backstory.query({ recent: RECENT_SESSIONS });
    return records.map(({ id, intent }) => ({ id, text: intent }));
  },
  learnings: async (backstory: Backstory) => (await backstory.memory()).learnings.all(),
  work: async (backstory: Backstory) => (await backstory.memory()).ledger.list({ all: true }),
};

/** The ids that a repository holds, each with what it is about. */
export async function storedNames(
  kind: keyof typeof READERS,
  directory: string,
): Promise<Candidate[]> {
  const backstory = await (await import('../../api/backstory.js')).openBackstory(directory);
  try {
    return (await READERS[kind](backstory))
      .filter(({ id }) => SAFE_IN_A_SHELL.test(id))
      .map(({ id, text }) => ({ value: id, description: text }));
  } finally {
    backstory.close();
  }
}
