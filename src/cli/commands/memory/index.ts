import type { AnyCommand } from '../../definition.js';
import * as backup from './backup.js';
import { LearnDistillCommand, LearnResolveCommand } from './model-help.js';
import * as move from './move.js';
import * as read from './read.js';
import { LearnReviewCommand } from './review.js';
import { RulesCommand } from './rules.js';
import * as work from './work.js';
import * as write from './write.js';

export const MEMORY_COMMANDS: readonly AnyCommand[] = [
  write.LearnAddCommand,
  read.LearnListCommand,
  read.LearnShowCommand,
  LearnReviewCommand,
  LearnDistillCommand,
  LearnResolveCommand,
  write.LearnAcceptCommand,
  write.LearnRejectCommand,
  write.LearnEditCommand,
  write.LearnRetireCommand,
  read.LearnHistoryCommand,
  write.LearnRestoreCommand,
  move.LearnImportCommand,
  move.LearnExportCommand,
  move.LearnPromoteCommand,
  move.LearnSyncCommand,
  read.RecallCommand,
  RulesCommand,
  backup.BackupAddCommand,
  backup.BackupShowCommand,
  backup.BackupRemoveCommand,
  backup.BackupPushCommand,
  backup.BackupPullCommand,
  work.WorkAddCommand,
  work.WorkListCommand,
  work.WorkShowCommand,
  work.WorkAcceptCommand,
  work.WorkStartCommand,
  work.WorkCloseCommand,
  work.WorkReopenCommand,
];
