import { groupBy } from '../../base/groups.js';
import { compareText, counted } from '../../base/text.js';
import { describeGaps, sumOfGaps } from '../../events/gaps.js';
import { sessionSlug } from '../../events/session-key.js';
import { reconcile } from '../../store/index/reconcile.js';
import { warn } from '../runner.js';
import type { DoctorCheck } from './examination.js';

/** Of each agent. What happened before these says little of the format that it writes today. */
const LATEST_SESSIONS = 20;

/** It is silent unless a session that was recorded here has gaps. */
export const formatsCheck: DoctorCheck = {
  name: 'formats',
  async run({ repository }) {
    const { index, held } = await reconcile(repository);
    const own = (await index.allRecords())
      .filter((record) => held.refs.own.sessions.has(sessionSlug(record)))
      .sort((a, b) => compareText(b.end, a.end));

    return [...groupBy(own, ({ agent }) => agent)].flatMap(([agent, records]) => {
      const incomplete = records.slice(0, LATEST_SESSIONS).filter(({ gaps }) => gaps);
      if (incomplete.length === 0) return [];
      const sessions = counted(incomplete.length, `recent ${agent} session`);
      const lost = describeGaps(sumOfGaps(incomplete.map(({ gaps }) => gaps)));
      return warn(
        `Work may be missing from ${sessions}: ${lost}.`,
        'If new sessions have gaps too, the agent has changed its format. Upgrade Backstory, and run: backstory import',
      );
    });
  },
};
