import { abbreviated, counted } from '../../base/text.js';
import type { Outcome, ReportSession } from '../../insight/report/data.js';
import { Path } from './marked.js';
import { Badge, type Tone } from './parts.js';

const TESTS: Record<NonNullable<Outcome['tests']>, [words: string, tone: Tone]> = {
  passed: ['tests passed', 'good'],
  stale: ['edited after tests', 'warn'],
  failed: ['tests failed', 'bad'],
  unknown: ['test result unknown', 'plain'],
};
/** A longer list would push the conversation out of sight. */
const FILES_UNFOLDED = 8;

export function TestsBadge({ session: { outcome } }: { session: ReportSession }) {
  if (!outcome?.tests) return null;
  const [words, tone] = TESTS[outcome.tests];
  return <Badge tone={tone}>{words}</Badge>;
}

export function SessionOutcome(props: { session: ReportSession; pattern?: RegExp | undefined }) {
  const { session, pattern } = props;
  if (!session.outcome) return null;
  const { summary, notes, files, commits } = session.outcome;
  const hasMatch = files.some(({ path }) => pattern?.test(path));
  const warnings = notes.filter(({ level, text }) => level === 'warn' && !summary.includes(text));
  return (
    <div class="outcome">
      <p>{summary}</p>
      {warnings.map(({ text }) => (
        <p key={text} class="warning">
          {text}
        </p>
      ))}
      {files.length > 0 && (
        <details open={files.length <= FILES_UNFOLDED || hasMatch}>
          <summary>{counted(files.length, 'file')}</summary>
          {files.map(({ path, added, removed }) => (
            <p key={path} class="lead">
              <Path path={path} pattern={pattern} />
              <span class="share quiet">{`+${added} -${removed}`}</span>
            </p>
          ))}
        </details>
      )}
      {commits.map(({ sha, subject }) => (
        <p key={sha} class="quiet">
          Committed <code>{sha.slice(0, 7)}</code> {subject}
        </p>
      ))}
      <p class="quiet">{[`Session ${abbreviated(session.id)}`, ...session.branches].join(' · ')}</p>
    </div>
  );
}
