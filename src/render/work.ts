import { distinct } from '../base/groups.js';
import { oneLine } from '../base/text.js';
import { childrenOf, rootsOf, type WorkItem } from '../store/memory/work.js';
import { indented } from './layout.js';
import type { Colours } from './output.js';

const BOXES = { open: '[ ]', started: '[>]', closed: '[x]' };
const TITLE_LENGTH = 200;

/** Features with what they hold, and then standalone jobs by their batch branch. */
export function ledgerLines(items: readonly WorkItem[], colours: Colours): string[] {
  const roots = rootsOf(items);
  const standalone = roots.filter(({ kind }) => kind !== 'feature');
  const batches = distinct(standalone.map(({ branch }) => branch)).map((branch) => [
    colours.bold(branch === null ? 'Standalone jobs' : `Batch ${oneLine(branch)}`),
    ...indented(
      standalone
        .filter((job) => job.branch === branch)
        .flatMap((job) => workLines(job, items, colours)),
    ),
  ]);
  const features = roots
    .filter(({ kind }) => kind === 'feature')
    .map((each) => workLines(each, items, colours));
  return [...features, ...batches].flatMap((lines, position) =>
    position > 0 ? ['', ...lines] : lines,
  );
}

export function workLines(item: WorkItem, all: readonly WorkItem[], colours: Colours): string[] {
  const children = childrenOf(item, all).flatMap((child) => workLines(child, all, colours));
  return [workLine(item, colours), ...indented(children)];
}

export function workLine(item: WorkItem, colours: Colours): string {
  const { id, kind, status, text, type, branch, commit } = item;
  const notes = [
    !item.accepted && 'added by an agent, not accepted',
    type,
    kind === 'feature' && branch && `on ${branch}`,
    status === 'closed' && commit?.slice(0, 7),
  ].filter(Boolean);
  const note = notes.length > 0 ? colours.dim(`  (${oneLine(notes.join(', '))})`) : '';
  return `${BOXES[status]} ${colours.cyan(id)} ${oneLine(text, TITLE_LENGTH)}${note}`;
}
