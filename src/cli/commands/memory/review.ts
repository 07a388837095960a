import { counted, oneLine } from '../../../base/text.js';
import type { DraftGroup } from '../../../memory/draft-queue.js';
import type { Memory } from '../../../memory/memory.js';
import { trialLines } from '../../../render/guard-trial.js';
import { indented } from '../../../render/layout.js';
import { learningLines } from '../../../render/learnings.js';
import { BackstoryCommand, CATEGORY } from '../../command.js';
import { isAtTerminal } from '../../questions.js';
import { MemoryCommand } from './base.js';

const CHOICES = [
  { value: 'accept', label: 'Accept', hint: 'recalled when it is relevant' },
  { value: 'reword', label: 'Reword, and accept' },
  { value: 'rule', label: 'Reword, and accept as a rule', hint: 'given at every start' },
  { value: 'reject', label: 'Reject' },
  { value: 'skip', label: 'Decide later' },
  { value: 'stop', label: 'Stop' },
];
const SIMILAR_SHOWN = 5;

export class LearnReviewCommand extends MemoryCommand {
  static override paths = [['learn', 'review']];
  static override usage = BackstoryCommand.Usage({
    category: CATEGORY.remember,
    description: 'Walk through the drafts, with their evidence',
    details: `
      Similar drafts are decided together, and those that came up most often come first.
      Without a terminal it only prints them.`,
    examples: [['Accept, reword or reject each', 'backstory learn review']],
  });

  protected async run(): Promise<void> {
    const memory = await this.memory();
    const queue = await memory.learnings.queue();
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
    if (queue.length === 0) {
      this.out.print('No drafts are waiting.');
      return;
    }

    const asks = isAtTerminal() && !memory.learnings.context.agent;
    for (const [position, group] of queue.entries()) {
      this.out.print(
        this.out.colours.dim(`Draft ${position + 1} of ${queue.length}`),
        await this.linesOf(memory, group),
        '',
      );
      if (asks && !(await decide(memory, group))) return;
    }
    if (!asks) this.out.print('A person decides with: backstory learn accept|reject <id>');
  }

  private async linesOf(memory: Memory, { lead, similar, sessions, people }: DraftGroup) {
    const lines = learningLines(await memory.view(lead), this.out.colours);
    if (lead.guard) lines.push('', ...trialLines(await memory.tryGuard(lead.guard)));
    if (sessions > 1)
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

/** Whether to go on. */
async function decide({ learnings }: Memory, { lead, similar }: DraftGroup): Promise<boolean> {
  const prompts = await import('@clack/prompts');
  const choice = await prompts.select({ message: 'What should become of it?', options: CHOICES });
  if (prompts.isCancel(choice) || choice === 'stop') return false;
  if (choice === 'skip') return true;
  if (choice === 'reject') {
    await learnings.reject([lead, ...similar].map(({ id }) => id));
    return true;
  }
  const question = { message: 'What should agents be told?', initialValue: oneLine(lead.text) };
  const text = choice === 'accept' ? undefined : await prompts.text(question);
  if (prompts.isCancel(text)) return false;
  const input = { text: text || undefined, kind: choice === 'rule' ? 'rule' : undefined };
  await learnings.accept(lead.id, input, {
    scope: lead.scope,
    similar: similar.filter(({ scope }) => scope === lead.scope),
  });
  return true;
}
