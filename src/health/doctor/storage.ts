import { messageOf } from '../../base/errors.js';
import { counted } from '../../base/text.js';
import { listSetAside, setAsideDirectory } from '../../capture/set-aside.js';
import { listSpool } from '../../capture/spool.js';
import { Holdings } from '../../store/holdings.js';
import { deriveRecords } from '../../store/index/derive.js';
import { IndexTree } from '../../store/index/tree.js';
import { readLocalRefs } from '../../store/ref-set.js';
import { unlessUnreadable } from '../../store/stored-json.js';
import { fail, ok, warn } from '../runner.js';
import type { DoctorCheck } from './examination.js';

export const spoolCheck: DoctorCheck = {
  name: 'spool',
  async run(examination) {
    const problems = await examination.flush().then(
      (result) => result.problems,
      (error: unknown) => [messageOf(error)],
    );
    if (problems.length === 0) return [ok('No events are stuck.')];
    const waiting = counted(listSpool(examination.repository.commonDir).length, 'event');
    return [
      fail(
        `${waiting} cannot be stored. ${problems.join(' ')}`,
        'They are kept, and the next command stores them once that is put right.',
      ),
    ];
  },
};

export const setAsideCheck: DoctorCheck = {
  name: 'set-aside',
  run({ repository }) {
    const payloads = listSetAside(repository);
    const latest = payloads.at(-1);
    if (!latest) return [ok('No payloads were set aside.')];
    return [
      warn(
        `${counted(payloads.length, 'payload')} could not be recorded, the latest at ${latest.at}: ${latest.problem}.`,
        `Look at them, and then delete them, in ${setAsideDirectory(repository)}`,
      ),
    ];
  },
};

export const refsCheck: DoctorCheck = {
  name: 'refs',
  async run({ repository }) {
    const { objects } = repository;
    const held = await Holdings.open(objects, await readLocalRefs(repository));
    const { records, unreadable } = await deriveRecords(objects, held.liveTips(), held.tombstones);
    const findings = [...held.unreadable, ...held.refsAt(unreadable)].map(
      ({ message, nextStep = '' }) => warn(message, nextStep),
    );
    await unlessUnreadable(IndexTree.open(objects, held.refs.own.index), (error) => {
      const { message, reason, nextStep = '' } = error;
      findings.unshift(warn(message, reason === 'invalid' ? 'Run: backstory reindex' : nextStep));
    });
    return findings.length > 0 ? findings : [ok(`${counted(records.size, 'session')} stored.`)];
  },
};
