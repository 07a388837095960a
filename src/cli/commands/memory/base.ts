import { Option } from 'clipanion';
import { deadPatternWarnings } from '../../../memory/guards/trial.js';
import type { Memory } from '../../../memory/memory.js';
import type { LearningInput } from '../../../memory/typed-values.js';
import { trialLines } from '../../../render/guard-trial.js';
import type { Learning, Scope } from '../../../store/memory/learning.js';
import { BackstoryCommand } from '../../command.js';

export abstract class MemoryCommand extends BackstoryCommand {
  protected async memory(): Promise<Memory> {
    return (await this.backstory()).memory();
  }
}

export abstract class TieredCommand extends MemoryCommand {
  global = Option.Boolean('--global', false, {
    description: 'In your own tier, for every repository',
  });

  /** Undefined stands for either, the project's first. */
  protected get scope(): Scope | undefined {
    return this.global ? 'global' : undefined;
  }
}

/** A command that sets a learning's fields. */
export abstract class FieldsCommand extends TieredCommand {
  kind = Option.String('--kind', { description: 'memory, rule or issue' });
  tags = Option.Array('--tags', { description: 'Tags, with commas between them' });
  category = Option.String('--category', {
    description: 'missing-context, failure-loop, wasted-effort, environment or workflow',
  });
  severity = Option.String('--severity', { description: 'low, medium or high' });
  globs = Option.Array('--paths', { description: 'The paths, folders or globs that it is about' });
  expires = Option.String('--expires', { description: 'A date, or a span such as "30 days"' });
  error = Option.String('--error', { description: 'The error line that it is the fix for' });
  onCommands = Option.Array('--on-command', {
    description: 'Give it before a command like this one',
  });
  when = Option.String('--when', { description: 'A phrase that says when it applies' });
  hold = Option.Boolean('--hold', {
    description: 'Stop the first such command or edit, so that it is read',
  });
  denyCommands = Option.Array('--deny-command', { description: 'Stop commands like this one' });
  denyPaths = Option.Array('--deny-path', { description: 'Stop changes to these paths' });
  onlyWarns = Option.Boolean('--warn', { description: 'The guard only warns' });

  protected get input(): LearningInput {
    const { kind, tags, category, severity, expires, error, denyCommands, denyPaths } = this;
    return {
      kind,
      tags,
      category,
      severity,
      paths: this.globs,
      expires,
      error,
      onCommands: this.onCommands,
      when: this.when,
      hold: this.hold,
      denyCommands,
      denyPaths,
      warn: this.onlyWarns,
    };
  }

  protected get setsGuard(): boolean {
    return (this.denyCommands ?? this.denyPaths ?? this.onlyWarns) !== undefined;
  }

  /** Prints `lines`. A guard that is new, or newly in force, is shown with what it would have stopped. */
  protected async reportChange(
    memory: Memory,
    learning: Learning,
    lines: readonly string[],
    isGuardNew = this.setsGuard,
  ): Promise<void> {
    const guard = isGuardNew ? learning.guard : null;
    const wouldHaveStopped = guard ? await memory.tryGuard(guard) : undefined;
    this.report({ ...(await memory.view(learning)), wouldHaveStopped }, () => [
      ...lines,
      ...trialLines(wouldHaveStopped),
    ]);
    this.warn(...memory.warningsAbout(learning), ...(await memory.pinningNotes(learning)));
    this.warn(
      ...deadPatternWarnings({ action: 'warn', commands: this.onCommands ?? [], paths: [] }),
    );
    if (guard) this.warn(...(await memory.doubtsAbout(guard, learning.scope)));
  }
}
