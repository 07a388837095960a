import { abbreviated, counted, listed, oneLine } from '../base/text.js';
import type { Glance } from '../health/glance.js';
import type { RemoteStatus } from '../health/status.js';
import { reportWidth } from './charts.js';
import { indented } from './layout.js';
import type { Surface } from './output.js';
import { localTime } from './values.js';

interface Waiting {
  what: string;
  details?: string[];
  /** What the command is for, and the command. */
  step: [purpose: string, command: string];
}

const SESSIONS_NAMED = 3;
const AGENTS_NAMED = 4;

export function glanceLines(glance: Glance, { colours, width }: Surface): string[] {
  const room = reportWidth(width) - 2;
  const waiting = waitingIn(glance).flatMap(({ what, details = [], step: [purpose, command] }) => [
    colours.bold(oneLine(what)),
    ...indented(details.map((detail) => oneLine(detail, room))),
    `  ${purpose}: ${colours.cyan(oneLine(command))}`,
  ]);
  const next = glance.status.sessions.total > 0 ? ' To see what was done: backstory digest' : '';
  return [
    ...stateLines(glance),
    '',
    ...(waiting.length > 0 ? waiting : [`Nothing is waiting for you.${next}`]),
    '',
    colours.dim('The commands: backstory --help'),
  ];
}

function stateLines(glance: Glance): string[] {
  const { sessions, learnings, remotes } = glance.status;
  if (sessions.total + learnings.project === 0) return [recordingLine(glance)];
  const others = sessions.total - sessions.recorded;
  const held = `${counted(sessions.total, 'session')}${others > 0 ? ` (${others} from elsewhere)` : ''}`;
  const sharing = remotes
    .filter((remote) => remote.sharing)
    .map(({ name, lastSync }) => {
      const synced = lastSync ? `last synced ${localTime(lastSync)}` : 'never synced';
      return `You share with ${oneLine(name)}, ${synced}.`;
    });
  const stock = `${held} and ${counted(learnings.project, 'active learning')}.`;
  return [recordingLine(glance), `${stock} ${sharing.join(' ') || 'You share nothing.'}`];
}

function recordingLine({ agents, isCaptureOff }: Glance): string {
  if (agents.length === 0) return 'Backstory is not set up in this repository.';
  const setUp = `Backstory is set up for ${listed(agents, AGENTS_NAMED)}`;
  return isCaptureOff ? `${setUp}, but recording is switched off in this shell.` : `${setUp}.`;
}

/** The most pressing first. */
function waitingIn(glance: Glance): Waiting[] {
  const { remotes, notImported, rules } = glance.status;
  const { worded, recurring } = glance.drafts;
  const waiting = [...remotes.flatMap(syncTrouble), ...setUpStep(glance)];
  if (rules?.problem)
    waiting.push({ what: rules.problem, step: ['For the details', 'backstory status'] });
  if (notImported > 0) {
    waiting.push({
      what: `${counted(notImported, 'past session is', 'past sessions are')} not imported.`,
      step: ['To see what they hold', 'backstory import'],
    });
  }
  if (worded > 0) {
    const repeats = recurring > 0 ? `, ${recurring} from mistakes that recur` : '';
    waiting.push({
      what: `${counted(worded, 'draft lesson waits', 'draft lessons wait')}${repeats}.`,
      step: ['To decide', 'backstory learn review'],
    });
  }
  return [...waiting, ...remotes.flatMap(nextPush)];
}

function setUpStep({ hasTeamToJoin, agents }: Glance): Waiting[] {
  if (hasTeamToJoin) {
    const what = 'This repository uses Backstory, and you have not joined.';
    return [{ what, step: ["To get your team's lessons", 'backstory join'] }];
  }
  if (agents.length > 0) return [];
  return [
    { what: 'New sessions are not recorded.', step: ['To set up your agents', 'backstory init'] },
  ];
}

function syncTrouble({ name, problem, refused }: RemoteStatus): Waiting[] {
  const cause = problem ?? refused[0]?.reason;
  if (cause === undefined) return [];
  const what = problem
    ? `Syncing with ${name} has failed.`
    : `${name} refused ${counted(refused.length, 'ref')}.`;
  return [{ what, details: [cause], step: ['For the details', 'backstory status'] }];
}

function nextPush(remote: RemoteStatus): Waiting[] {
  const { name, sharing, nextPush: sessions = [], unsharedLearnings = 0 } = remote;
  const parts = [
    ...(sessions.length > 0 ? [counted(sessions.length, 'session')] : []),
    ...(sharing && unsharedLearnings > 0 ? [counted(unsharedLearnings, 'learning')] : []),
  ];
  if (parts.length === 0) return [];
  const what = `Your next push to ${name} publishes ${parts.join(' and ')}.`;
  if (sessions.length === 0) return [{ what, step: ['To publish now', 'backstory sync'] }];
  const details = sessions
    .slice(0, SESSIONS_NAMED)
    .map(({ id, title }) => `${abbreviated(id)}: ${title}`);
  const more = sessions.length - details.length;
  if (more > 0) details.push(`and ${more} more, which "backstory status" lists`);
  return [{ what, details, step: ['To withhold one', 'backstory private <id>'] }];
}
