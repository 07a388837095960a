import { Option } from 'clipanion';
import { counted, oneLine } from '../../../base/text.js';
import type { DraftGroup } from '../../../memory/draft-queue.js';
import type { Memory } from '../../../memory/memory.js';
import { trialLines } from '../../../render/guard-trial.js';
import { indented } from '../../../render/layout.js';
import { learningLines } from '../../../render/learnings.js';
import { BackstoryCommand, CATEGORY } from '../../command.js';
import { isAtTerminal } from '../../questions.js';
import { MemoryCommand } from './base.js';

/** The first is what Enter alone chooses. */
const CHOICES = [
  { value: 'skip', label: 'Decide later' },
  { value: 'accept', label: 'Accept', hint: 'recalled when it is relevant' },
  { value: 'reword', label: 'Reword, and accept' },
  { value: 'rule', label: 'Reword, and accept as a rule', hint: 'given at every start' },
  { value: 'reject', label: 'Reject' },
  { value: 'many', label: 'Reject several…' },
  { value: 'stop', label: 'Stop' },
];
const LISTED_AT_ONCE = 15;
const SIMILAR_SHOWN = 5;

export class LearnReviewCommand extends MemoryCommand {
  static override paths = [['learn', 'review']];
  static override usage = BackstoryCommand.Usage({
    category: CATEGORY.remember,
    description: 'Walk through the drafts, with their evidence',
    details: `
      Similar drafts are decided together, and the mistakes that recur most come first.
      Without a terminal it only prints them.`,
    examples: [['Accept, reword or reject each', 'backstory learn review']],
  });

  raw = Option.Boolean('--raw', false, {
    description: 'Also the corrections that nobody has worded',
  });

  protected async run(): Promise<void> {
    const memory = await this.memory();
    const all = await memory.learnings.queue();
    const queue = all.filter(({ lead }) => this.raw || !lead.isRaw);
    if (this.json) {
      const groups = [];
      for (const { lead, similar, ...counts } of queue) {
        groups.push({
          ...(await memory.view(lead)),
          similar: similar.map(({ id }) => id),
          ...counts,
        });
      }
      this.out.json(groups);
      return;
    }
    const unworded = all.length - queue.length;
    if (queue.length === 0)
      this.out.print(unworded > 0 ? 'No worded lessons are waiting.' : 'No drafts are waiting.');
    else if (!(await this.walk(memory, queue))) return;
    if (unworded === 0) return;
    this.out.print(
      `Left out: ${counted(unworded, 'correction')} as typed, which nobody has worded.`,
      'Have a model word them with "backstory learn distill", or see them with --raw.',
    );
  }

  /** Whether it came to the end. */
  private async walk(memory: Memory, queue: readonly DraftGroup[]): Promise<boolean> {
    const asks = isAtTerminal() && !memory.learnings.context.agent;
    const waiting = [...queue];
    for (let group = waiting[0]; group; group = waiting[0]) {
      const title = `Draft ${queue.indexOf(group) + 1} of ${queue.length}`;
      this.out.print(this.out.colours.dim(title), await this.linesOf(memory, group), '');
      const done = asks ? await decide(memory, group, waiting) : [group];
      if (!done) return false;
      for (const each of done) waiting.splice(waiting.indexOf(each), 1);
    }
    if (!asks) this.out.print('A person decides with: backstory learn accept|reject <id>');
    return true;
  }

  private async linesOf(memory: Memory, { lead, similar, sessions, people }: DraftGroup) {
    const lines = learningLines(await memory.view(lead), this.out.colours);
    if (lead.guard) lines.push('', ...trialLines(await memory.tryGuard(lead.guard)));
    if (sessions > 1 && !lead.repeats)
      lines.push(
        '',
        `It came up in ${counted(sessions, 'session')}, with ${counted(people, 'person', 'people')}.`,
      );
    if (similar.length === 0) return lines;
    const others = similar
      .slice(0, SIMILAR_SHOWN)
      .map(({ id, text }) => `${id}  ${oneLine(text, 100)}`);
    return [...lines, '', this.out.colours.bold(`${similar.length} similar`), ...indented(others)];
  }
}

/** Gives the groups that are done with, or undefined to stop. */
async function decide(
  { learnings }: Memory,
  group: DraftGroup,
  waiting: readonly DraftGroup[],
): Promise<DraftGroup[] | undefined> {
  const { lead, similar } = group;
  const prompts = await import('@clack/prompts');
  const choice = await prompts.select({ message: 'What should become of it?', options: CHOICES });
  if (prompts.isCancel(choice) || choice === 'stop') return undefined;
  if (choice === 'skip') return [group];
  if (choice === 'reject' || choice === 'many') {
    const rejected = choice === 'many' ? await chooseAmong(waiting) : [group];
    const drafts = rejected.flatMap((each) => [each.lead, ...each.similar]);
    if (drafts.length > 0) await learnings.reject(drafts.map(({ id }) => id));
    return rejected;
  }
  const question = { message: 'What should agents be told?', initialValue: oneLine(lead.text) };
  const text = choice === 'accept' ? undefined : await prompts.text(question);
  if (prompts.isCancel(text)) return undefined;
  const input = { text: text || undefined, kind: choice === 'rule' ? 'rule' : undefined };
  await learnings.accept(lead.id, input, {
    scope: lead.scope,
    similar: similar.filter(({ scope }) => scope === lead.scope),
  });
  return [group];
}

async function chooseAmong(groups: readonly DraftGroup[]): Promise<DraftGroup[]> {
  const prompts = await import('@clack/prompts');
  const chosen = await prompts.multiselect({
    message: 'Which should be rejected? Space marks one, and "a" all.',
    options: groups.map(({ lead }, position) => ({
      value: position,
      label: oneLine(lead.text, 70),
    })),
    maxItems: LISTED_AT_ONCE,
    required: false,
  });
  return prompts.isCancel(chosen) ? [] : chosen.flatMap((position) => groups[position] ?? []);
}
