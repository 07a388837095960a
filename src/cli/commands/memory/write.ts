import { Option } from 'clipanion';
import { UsageError } from '../../../base/errors.js';
import { counted, oneLine } from '../../../base/text.js';
import type { SavedResult } from '../../../memory/lessons/save.js';
import type { Learning } from '../../../store/memory/learning.js';
import { BackstoryCommand, CATEGORY } from '../../command.js';
import { isAtTerminal } from '../../questions.js';
import { FieldsCommand, TieredCommand } from './base.js';

function told(verb: string, { id, text }: Pick<Learning, 'id' | 'text'>): string {
  return `${verb} ${id}: ${oneLine(text.slice(0, 200), 80)}`;
}

function prospectsOf(
  { learning, isQuoted, waitsBecause }: SavedResult,
  quote: string | undefined,
): string[] {
  if (learning.onTrial)
    return ['It is in use for this user, who decides whether the team gets it.'];
  const reason =
    quote !== undefined && !isQuoted
      ? 'the quote is in no typed prompt of this session'
      : waitsBecause;
  const accept = `It is recalled once a person runs: backstory learn accept ${learning.id}`;
  return reason ? [`It waits, since ${reason}.`, accept] : [accept];
}

export class LearnAddCommand extends FieldsCommand {
  static override paths = [['learn', 'add']];
  static override usage = BackstoryCommand.Usage({
    category: CATEGORY.remember,
    description: 'Write down something that agents should know',
    details: `
      It is active at once. From an agent's shell it is a draft, until a person accepts it.
      A rule is given at every session's start. Anything else comes when a prompt, command or file calls for it.`,
    examples: [
      [
        'A fact about some files',
        'backstory learn add "Amounts are integer cents" --paths src/billing',
      ],
      [
        'Read before a command runs',
        'backstory learn add "Migrate first" --on-command "make deploy" --hold',
      ],
      [
        'A rule that is enforced',
        'backstory learn add "Use pnpm, never npm" --deny-command "npm install"',
      ],
    ],
  });

  words = Option.Rest({ name: 'text', required: 1 });
  quote = Option.String('--quote', {
    description: "For an agent: the user's correction, in their exact words",
  });

  protected async run(): Promise<void> {
    const memory = await this.memory();
    const input = { ...this.input, text: this.words.join(' ') };
    const saved = await memory.save(input, { global: this.global, quote: this.quote });
    const { learning, isNew } = saved;
    const asNew =
      learning.status === 'draft'
        ? [told('Saved the draft', learning), ...prospectsOf(saved, this.quote)]
        : [told('Added', learning)];
    const asKnown = [told(`Already there, and ${learning.status}, as`, learning)];
    if (learning.status === 'rejected')
      asKnown.push(`A person can undo that with: backstory learn accept ${learning.id}`);
    await this.reportChange(memory, learning, isNew ? asNew : asKnown, isNew || this.setsGuard);
  }
}

export class LearnEditCommand extends FieldsCommand {
  static override paths = [['learn', 'edit']];
  static override usage = BackstoryCommand.Usage({
    category: CATEGORY.remember,
    description: "Change a learning's text or fields",
    details: 'With nothing else given, it opens your editor. The value "none" takes a field away.',
    examples: [
      ['Reword it', 'backstory learn edit L3f9a "Amounts are integer cents, also in the API"'],
      ['Keep it for good', 'backstory learn edit L3f9a --expires none'],
    ],
  });

  id = Option.String({ name: 'id' });
  newText = Option.String({ name: 'text', required: false });
  text = Option.String('--text', { description: 'The new text' });

  protected async run(): Promise<void> {
    const memory = await this.memory();
    let input = { ...this.input, text: this.text ?? this.newText };
    if (Object.values(input).every((value) => value === undefined) && isAtTerminal()) {
      memory.learnings.context.requirePerson('edit');
      const { editInEditor } = await import('../../editor.js');
      input = {
        ...input,
        text: await editInEditor(
          await this.repository(),
          (await memory.get(this.id, this.scope)).text,
        ),
      };
    }
    const learning = await memory.learnings.edit(this.id, input, this.scope);
    await this.reportChange(memory, learning, [told('Changed', learning)]);
  }
}

export class LearnAcceptCommand extends FieldsCommand {
  static override paths = [['learn', 'accept']];
  static override usage = BackstoryCommand.Usage({
    category: CATEGORY.remember,
    description: 'Make a draft active, so that agents are told of it',
    details: "With memory.trust set to mine, this is also how you vouch for a teammate's learning.",
    examples: [
      ['As it is', 'backstory learn accept L3f9a'],
      ['Reworded, as a rule', 'backstory learn accept L3f9a --kind rule --text "Never edit gen/"'],
    ],
  });

  id = Option.String({ name: 'id' });
  text = Option.String('--text', { description: 'With these words instead' });

  protected async run(): Promise<void> {
    const memory = await this.memory();
    const learning = await memory.learnings.accept(
      this.id,
      { ...this.input, text: this.text },
      { scope: this.scope },
    );
    await this.reportChange(memory, learning, [told('Accepted', learning)], true);
  }
}

export class LearnRejectCommand extends TieredCommand {
  static override paths = [['learn', 'reject']];
  static override usage = BackstoryCommand.Usage({
    category: CATEGORY.remember,
    description: 'Turn drafts down, so that they are not proposed again',
    examples: [
      ['Two at once', 'backstory learn reject L3f9a L81d0'],
      ['Every correction that nobody has worded', 'backstory learn reject --raw'],
    ],
  });

  ids = Option.Rest({ name: 'id' });
  raw = Option.Boolean('--raw', false, { description: 'All raw corrections' });

  protected async run(): Promise<void> {
    if (this.ids.length === 0 && !this.raw) {
      throw new UsageError(
        'learn reject needs an id, or --raw.',
        'See them with: backstory learn list --status draft',
      );
    }
    const { learnings } = await this.memory();
    const raw = this.raw
      ? (await learnings.all()).filter(({ isRaw, status }) => isRaw && status === 'draft')
      : [];
    const rejected = await learnings.reject([...this.ids, ...raw.map(({ id }) => id)], this.scope);
    this.report({ rejected: rejected.map(({ id }) => id) }, () =>
      this.raw
        ? [`Rejected ${counted(rejected.length, 'draft')}.`]
        : rejected.map((each) => told('Rejected', each)),
    );
  }
}

export class LearnRetireCommand extends TieredCommand {
  static override paths = [['learn', 'retire']];
  static override usage = BackstoryCommand.Usage({
    category: CATEGORY.remember,
    description: 'Stop recalling a learning that no longer holds',
    examples: [['In favour of a newer one', 'backstory learn retire L3f9a --by L81d0']],
  });

  id = Option.String({ name: 'id' });
  by = Option.String('--by', { description: 'The learning that supersedes it' });

  protected async run(): Promise<void> {
    const memory = await this.memory();
    const learning = await memory.learnings.retire(this.id, {
      scope: this.scope,
      replacedBy: this.by,
    });
    this.report(await memory.view(learning), () => [
      told(this.by ? 'Superseded' : 'Retired', learning),
    ]);
    this.warn(...(await memory.pinningNotes(learning)));
  }
}

export class LearnRestoreCommand extends TieredCommand {
  static override paths = [['learn', 'restore']];
  static override usage = BackstoryCommand.Usage({
    category: CATEGORY.remember,
    description: 'Bring back what was swept away, retired or rejected',
    examples: [
      ['After finding it in "learn list --status swept"', 'backstory learn restore L3f9a'],
    ],
  });

  id = Option.String({ name: 'id' });

  protected async run(): Promise<void> {
    const restored = await (await this.memory()).learnings.restore(this.id, this.scope);
    this.report(restored, () => [told(`Restored, as ${restored.status},`, restored)]);
  }
}
