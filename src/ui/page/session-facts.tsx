import { markedDollars } from '../../base/dollars.js';
import { nameOf } from '../../base/identity.js';
import { counted } from '../../base/text.js';
import type { ReportSession } from '../../insight/report/data.js';
import { duration } from '../../render/values.js';
import { dayAndTime } from './format.js';

export function SessionFacts({ session }: { session: ReportSession }) {
  const { date, author, agent, minutes, fileCount, errors, corrections } = session;
  const facts = [
    dayAndTime(date),
    `${nameOf(author)} with ${agent}`,
    duration(minutes),
    counted(fileCount, 'file'),
    session.estimatedUsd ? `${markedDollars(session) ?? ''} (estimated)` : markedDollars(session),
    errors > 0 && counted(errors, 'failed step'),
    corrections > 0 && counted(corrections, 'correction'),
  ];
  return <span class="facts quiet">{facts.filter(Boolean).join(' · ')}</span>;
}
