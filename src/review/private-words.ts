import { oneLine } from '../base/text.js';
import { PRIVATE_INTENT } from '../insight/counting.js';
import type { BranchSession } from './evidence/evidence.js';
import type { Finding, Judgement } from './report.js';
import { quoted } from './rules/rule.js';
import type { Story } from './story/story.js';
import type { Told } from './story/told.js';

/** The same verdict and findings, with no word of these sessions. */
export function withoutWordsOf(hidden: readonly BranchSession[], judgement: Judgement): Judgement {
  const ids = new Set(hidden.map(({ record }) => record.id));
  const events = hidden.flatMap((session) => session.events);
  const commands = events.flatMap((event) => (event.kind === 'command' ? event : []));
  const texts = [
    ...events.flatMap((event) => ('text' in event ? event.text : [])),
    ...commands.flatMap(({ command, error = '' }) => [command, error]),
  ].map((text) => oneLine(text));

  // A finding about one session may quote another, as when a claim is held against an earlier run.
  const unquoted = (finding: Finding): Finding => {
    const { session, quote, message } = finding;
    const words = quote?.replace(/…$/, '');
    const isTheirs =
      ids.has(session ?? '') || (words && texts.some((text) => text.includes(words)));
    const run = commands
      .map(({ command }) => `: ${quoted(command)}`)
      .find((ending) => message.endsWith(ending));
    return {
      ...finding,
      quote: isTheirs ? null : quote,
      message: run && !finding.learning ? `${message.slice(0, -run.length)}.` : message,
    };
  };
  return {
    ...judgement,
    sessions: judgement.sessions.map((session) =>
      ids.has(session.id) ? { ...session, intent: PRIVATE_INTENT } : session,
    ),
    findings: judgement.findings.map(unquoted),
    story: storyWithout(ids, judgement.story),
  };
}

function storyWithout(ids: ReadonlySet<string>, story: Story): Story {
  const open = (told: readonly Told[]) => told.filter(({ session }) => !ids.has(session));
  return {
    asked: open(story.asked),
    plans: open(story.plans),
    choices: open(story.choices),
    abandoned: open(story.abandoned),
    caveats: open(story.caveats),
    checks: story.checks.map((check) =>
      ids.has(check.session) ? { ...check, command: null, counts: null } : check,
    ),
    unexplained: story.unexplained,
  };
}
