import { COMMAND_KINDS } from '../../events/schema.js';
import type { Summary } from './schema.js';

/** Of the 900 KB that a summary may take; the rest is for the fields that are no lists. */
const LIST_BYTES = 860_000;
/** The deepest that a list's items are indented in summary.json. */
const INDENT = 8;

type Omitted = NonNullable<Summary['omitted']>;

function sizeOf(item: unknown): number {
  const json = JSON.stringify(item, null, 2);
  return Buffer.byteLength(json) + json.split('\n').length * INDENT + ',\n'.length;
}

/** How many of the first items fit, and their size. */
function measure(items: readonly unknown[], limit: number): { count: number; bytes: number } {
  let count = 0;
  let bytes = 0;
  for (const item of items) {
    const size = sizeOf(item);
    if (bytes + size > limit) break;
    count += 1;
    bytes += size;
  }
  return { count, bytes };
}

/** The bytes that each list may take: short lists stay whole, and long ones share what is left. */
function fairShare(lists: readonly (readonly unknown[])[]): number {
  const sizes = lists
    .map((items) => {
      const { count, bytes } = measure(items, LIST_BYTES);
      return count < items.length ? Infinity : bytes;
    })
    .sort((a, b) => a - b);
  let left = LIST_BYTES;
  for (const [index, size] of sizes.entries()) {
    const share = left / (sizes.length - index);
    if (size > share) return share;
    left -= size;
  }
  return Infinity;
}

/** Cuts the longest lists until the summary is a blob that every host accepts. */
export function withinSizeLimit(summary: Summary, alreadyOmitted: Omitted): Summary {
  const { session, changes, activity, review_hints: hints, prompts, commits } = summary;
  const tools = Object.entries(activity.tools);
  const models = Object.entries(summary.usage);
  const share = fairShare([
    session.branches,
    changes.files,
    tools,
    ...Object.values(activity.commands),
    activity.errors,
    hints.files_without_tests,
    prompts,
    commits,
    models,
  ]);

  const omitted = { ...alreadyOmitted };
  function cut<Item>(name: keyof Omitted, items: Item[]): Item[] {
    const count = share === Infinity ? items.length : measure(items, share).count;
    omitted[name] = (omitted[name] ?? 0) + items.length - count;
    return items.slice(0, count);
  }
  const commands = { ...activity.commands };
  for (const kind of COMMAND_KINDS) commands[kind] = cut('commands', commands[kind]);
  const fitted = {
    ...summary,
    session: { ...session, branches: cut('branches', session.branches) },
    changes: { ...changes, files: cut('files', changes.files) },
    activity: {
      ...activity,
      tools: Object.fromEntries(cut('tools', tools)),
      commands,
      errors: cut('errors', activity.errors),
    },
    review_hints: {
      ...hints,
      files_without_tests: cut('files_without_tests', hints.files_without_tests),
    },
    prompts: cut('prompts', prompts),
    commits: cut('commits', commits),
    usage: Object.fromEntries(cut('models', models)),
  };
  const losses = Object.entries(omitted).filter(([, count]) => count > 0);
  return losses.length > 0 ? { ...fitted, omitted: Object.fromEntries(losses) } : fitted;
}
