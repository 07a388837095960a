import type { ReportSession } from '../../app/report/data.js';
import { duration } from '../../cli/render/values.js';
import { dollars } from '../../model/dollars.js';
import { nameOf } from '../../model/identity.js';
import { counted } from '../../model/text.js';
import { dayAndTime } from './format.js';

export function SessionFacts({ session }: { session: ReportSession }) {
  const { date, author, agent, minutes, fileCount, usd, errors, corrections } = session;
  const facts = [
    dayAndTime(date),
    `${nameOf(author)} with ${agent}`,
    duration(minutes),
    counted(fileCount, 'file'),
    usd !== null && dollars(usd),
    errors > 0 && counted(errors, 'failed step'),
    corrections > 0 && counted(corrections, 'correction'),
  ];
  return <span class="facts quiet">{facts.filter(Boolean).join(' · ')}</span>;
}
