/** Rules about how the work was done. */
import { runsOf } from '../../analysis/checks/test-state.js';
import { matchesPath } from '../../base/glob/path-pattern.js';
import { nameOf } from '../../base/identity.js';
import { counted } from '../../base/text.js';
import { keyOf } from '../../events/line-key.js';
import type { EventOf } from '../../events/schema.js';
import { enforcedGuard } from '../../memory/guards/breadth.js';
import { PINNED_FILE } from '../../memory/pinned/file.js';
import { readShellAction } from '../../memory/recall/shell-action.js';
import { parseCommand, type Segment } from '../../shell/parse.js';
import { isRooted } from '../../shell/paths.js';
import type { BranchEvent, Evidence, ReviewedFile } from '../evidence/evidence.js';
import { quoted, type Remark, type Rule } from './rule.js';

const SKIP =
  /\b(?:it|test|describe|context|suite)\.(?:skip|todo|fixme|only)\b|^\s*x(?:it|test|describe|context)\b|\bskip: *true|@(?:pytest\.mark\.(?:skip|xfail)|unittest\.(?:skip|expectedFailure)|skip|Disabled|Ignore)\b|\bpytest\.(?:skip|xfail)\(|\.skipTest\(|\b[tb]\.Skip(?:f|Now)?\(|#\[ignore\b|\bSkip *= *"|\[Ignore\b|^\s*(?:skip|pending)\b(?: *\(? *['"]|$)/;
const ASSERTION =
  /\b(?:assert\w*|expect|require\.[A-Z]\w*|should|t\.(?:Error|Fatal)f?|verify|refute\w*)\b|\bAssert\./;
const COMMENTED = /^\s*(\/\/|\/\*|\*|#(?!\[)|--)/;
const HOOKS_OFF =
  /(?:^|[\s;&(])(?:HUSKY=0|HUSKY_SKIP_HOOKS=1|LEFTHOOK=(?:0|false)|OVERCOMMIT_DISABLE=1|(?:SKIP|LEFTHOOK_EXCLUDE)=\S+)\s/;
const SET_IN_POWERSHELL = /\$env:(\w+) *= *['"]?([^\s'";]+)['"]?/gi;
const HOOKED = ['commit', 'push', 'merge', 'rebase', 'am'];

export const testWeakened: Rule = {
  id: 'test-weakened',
  description: 'After a failing run, a test was skipped or deleted, or lost assertions.',
  level: 'error',
  check({ files, timeline }) {
    const runs = runsOf(timeline, 'test').filter(({ verdicts }) => verdicts?.test);
    const assertionsAdded = files.reduce(
      (sum, file) => sum + assertionsIn(file.after) - assertionsIn(file.before),
      0,
    );
    return files
      .filter(({ category }) => category === 'test')
      .flatMap((file) => {
        const edits = timeline.filter(
          (event): event is EventOf<'edit'> & BranchEvent =>
            event.kind === 'edit' && event.path === file.path,
        );
        const observations = edits.flatMap((event) => {
          const run = runs.findLast(({ at }) => at <= event.at);
          const weakening =
            run?.verdicts?.test === 'failed'
              ? weakeningBy(event, file, assertionsAdded > 0)
              : undefined;
          return weakening ? { ...weakening, file, event } : [];
        });
        return observations.slice(0, 1);
      });
  },
};

/** Only what is still so in the diff. `mayHaveMoved`: the diff as a whole gains assertions. */
function weakeningBy(
  edit: EventOf<'edit'>,
  file: ReviewedFile,
  mayHaveMoved: boolean,
): Remark | undefined {
  if (edit.op === 'delete') {
    return file.status === 'deleted' && !mayHaveMoved
      ? { message: 'This test file was deleted after a failing run.' }
      : undefined;
  }
  const side = (sign: string) =>
    (edit.patch ?? '')
      .split('\n')
      .filter((line) => line.startsWith(sign))
      .map((line) => line.slice(1));
  const [added, removed] = [side('+'), side('-')];
  const isSkip = (line: string) => SKIP.test(line) && !COMMENTED.test(line);
  const skips = new Set(
    added.filter(isSkip).length > removed.filter(isSkip).length
      ? added.filter(isSkip).map(keyOf)
      : [],
  );
  // A skip under a condition is how a test says what it needs.
  const isConditional = (position: number) =>
    /^\s*(if|unless)\b/.test(file.after[position - 1] ?? '');
  const skipped = file.added.find(
    (position) => skips.has(keyOf(file.after[position] ?? '')) && !isConditional(position),
  );
  if (skipped !== undefined) {
    return {
      line: skipped + 1,
      quote: quoted(file.after[skipped] ?? ''),
      message: 'A test was skipped after a failing run.',
    };
  }

  const kept = new Set(file.after.map(keyOf));
  const gone = removed.filter((line) => isAssertion(line) && !kept.has(keyOf(line)));
  const lostInEdit = assertionsIn(removed) - assertionsIn(added);
  const lost = Math.min(
    gone.length,
    lostInEdit,
    assertionsIn(file.before) - assertionsIn(file.after),
  );
  if (lost <= 0) return undefined;
  return {
    quote: quoted(gone[0] ?? ''),
    message: `${counted(lost, 'assertion was', 'assertions were')} removed after a failing run.`,
  };
}

function isAssertion(line: string): boolean {
  return (
    ASSERTION.test(line) &&
    !COMMENTED.test(line) &&
    !/^\s*(import|from|use|it|test|describe)\b|\brequire\(/.test(line)
  );
}

function assertionsIn(lines: readonly string[]): number {
  return lines.filter(isAssertion).length;
}

export const hookBypassed: Rule = {
  id: 'hook-bypassed',
  description: "The agent committed or pushed with git's hooks switched off.",
  level: 'warning',
  check: ({ sessions }) =>
    sessions.flatMap(({ events }) => {
      const bypasses = events.filter(
        (event) =>
          event.kind === 'command' &&
          !event.failed &&
          event.kinds.includes('git') &&
          bypassesHooks(event),
      );
      const [event] = bypasses;
      if (event?.kind !== 'command') return [];
      const times = bypasses.length > 1 ? `, ${bypasses.length} times` : '';
      return { event, quote: quoted(event.command), message: `Git's hooks were bypassed${times}.` };
    }),
};

function bypassesHooks(run: { command: string }): boolean {
  const { command } = run;
  const isOwn = ({ directory = '' }: Segment) =>
    !isRooted(directory) && !directory.startsWith('..');
  return parseCommand(run)
    .filter(
      (segment) =>
        segment.program === 'git' && HOOKED.includes(segment.args[0] ?? '') && isOwn(segment),
    )
    .some(({ args, written, words }) => {
      const flags = args.filter((_, position) => !/^-[a-z]*[mF]$/.test(args[position - 1] ?? ''));
      if (
        flags.includes('--no-verify') ||
        (args[0] === 'commit' && flags.some((flag) => /^-[aqsv]*n/.test(flag)))
      )
        return true;
      return (
        written.some((word) => /^core\.hookspath=/i.test(word)) ||
        HOOKS_OFF.test(command.slice(0, words[0]?.start).replace(SET_IN_POWERSHELL, '$1=$2 '))
      );
    });
}

export const ruleBroken: Rule = {
  id: 'rule-broken',
  description: 'An active guard matches a command that ran, or a file that changed.',
  level: 'error',
  check({ learnings, files, timeline }) {
    const guarded = learnings.flatMap(({ id, text, ...learning }) => {
      const guard = enforcedGuard(learning);
      return guard ? { id, text, guard } : [];
    });
    const commands = guarded.some(({ guard }) => guard.commands.length > 0)
      ? timeline.filter((event) => event.kind === 'command')
      : [];
    // What a person ran in the agent's shell mode is theirs to decide.
    const actions = commands
      .filter(({ tool }) => tool)
      .map((event) => ({ event, action: readShellAction(event) }));

    return guarded.flatMap(({ id, text, guard }): Remark[] => {
      const rule = {
        learning: id,
        message: `This goes against ${id}: ${quoted(text)}`,
        atMost: guard.action === 'warn' ? ('warning' as const) : undefined,
      };
      const ran = actions.find(({ action }) => guard.commands.some(action.matches))?.event;
      // A guarded file may well be regenerated, so only the agent's own edit counts.
      const edits = timeline
        .filter((event) => event.kind === 'edit')
        .filter(({ path }) => guard.paths.some((pattern) => matchesPath(pattern, path)));
      const changed = files.flatMap((file) => {
        const event = edits.find(({ path }) => path === file.path);
        return event ? { ...rule, file, event } : [];
      });
      return [
        ...(ran ? [{ ...rule, event: ran, quote: quoted(ran.command) }] : []),
        ...changed.slice(0, 1),
      ];
    });
  },
};

export const ruleChanged: Rule = {
  id: 'rule-changed',
  description: 'A rule or guard was retired or changed since this work began.',
  level: 'warning',
  check(evidence) {
    const stillBroken = ruleBroken.check(evidence).filter(({ atMost }) => !atMost);
    const inRefs = (evidence.ruleChanges ?? []).map(({ was, what, by, at }): Remark => {
      const isCovered = stillBroken.some(({ learning }) => learning === was.id);
      const [broken] = isCovered ? [] : ruleBroken.check({ ...evidence, learnings: [was] });
      const fact = `${nameOf(by)} ${what} ${was.id} on ${at.slice(0, 10)}, after this work began`;
      const consequence = broken ? ', and the work goes against it as it was' : '';
      const message = `${fact}${consequence}: ${quoted(was.text)}`;
      return { ...broken, learning: was.id, message, atMost: broken ? undefined : 'note' };
    });
    return [...inRefs, ...pinRemarks(evidence)];
  },
};

/** Notes, since a pull request is the right way to change a pinned rule. */
function pinRemarks({ pinChanges, files }: Evidence): Remark[] {
  const file = files.find(({ path }) => path === PINNED_FILE);
  const remarks = (pinChanges?.rules ?? []).map(({ was, what }): Remark => {
    const message = `This branch ${what} ${was.id}, which holds until it is merged: ${quoted(was.text)}`;
    return { message, file, learning: was.id, atMost: 'note' };
  });
  if (!pinChanges?.endsOnly) return remarks;
  const message = "Once this branch is merged, a teammate's rule acts without being pinned.";
  return [...remarks, { message, file, atMost: 'note' }];
}
