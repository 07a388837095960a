import { UsageError } from '../base/errors.js';
import { contentOf, isInForce, type Learning } from '../store/memory/learning.js';
import { unpurged } from '../store/memory/merge.js';
import type { Tombstones } from '../store/tombstones.js';
import { unanchored, type Learnings } from './learnings.js';
import { splitAtCommas, tagOf } from './typed-values.js';

/** Copies an active learning to the global tier, under the same id, so that it is recalled once. */
export async function promote(learnings: Learnings, name: string): Promise<Learning> {
  const { context } = learnings;
  context.requirePerson('promote');
  const learning = await learnings.find(name, 'project');
  const { id, status } = learning;
  if (status !== 'active')
    throw new UsageError(
      `${id} is ${status}, and only an active learning can be promoted.`,
      `First: backstory learn accept ${id}`,
    );
  const set = { ...unanchored(contentOf(learning)), status };
  await (await context.store('global')).change([{ id, action: 'promote', set }]);
  return learnings.find(id, 'global');
}

/** Copies global learnings into the project by tag: those given, or else those that it already uses. */
export async function bringIn(
  learnings: Learnings,
  tombstones: Tombstones,
  options: { tags?: readonly string[]; dryRun?: boolean },
) {
  const { context } = learnings;
  context.requirePerson('bring in');
  const project = await learnings.inTier('project');
  const given = splitAtCommas(options.tags ?? []).map(tagOf);
  const tags = [
    ...new Set(
      given.length > 0
        ? given
        : project.filter((each) => isInForce(each)).flatMap((each) => each.tags),
    ),
  ];
  // What the project retired, swept away or purged does not come back.
  const known = new Set([...project, ...(await learnings.removed('project'))].map(({ id }) => id));
  const matching = (await learnings.inTier('global')).filter(
    (each) => isInForce(each) && !known.has(each.id) && each.tags.some((tag) => tags.includes(tag)),
  );
  const allowed = await unpurged(
    matching.map(({ id }) => id),
    tombstones,
  );
  const added = matching.filter(({ id }) => allowed.includes(id));

  const redact = await context.redact();
  const changes = added.map((each) => {
    const set = { ...contentOf(each), text: redact(each.text), status: each.status };
    return { id: each.id, action: 'copy', set };
  });
  if (!options.dryRun) await context.project.change(changes);
  return { tags, added: added.map((each): Learning => ({ ...each, scope: 'project' })) };
}
