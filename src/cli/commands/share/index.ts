import type { AnyCommand } from '../../parse-arguments.js';
import { BackgroundCommand, PrePushCommand } from './background.js';
import { CleanCommand, SweepCommand } from './clean.js';
import { PurgeCommand } from './purge.js';
import { PrivateCommand, ShareCommand } from './share.js';
import { StatusCommand } from './status.js';
import { SyncCommand } from './sync.js';

export const SHARE_COMMANDS: readonly AnyCommand[] = [
  ShareCommand,
  SyncCommand,
  StatusCommand,
  PrivateCommand,
  PrePushCommand,
  BackgroundCommand,
  CleanCommand,
  SweepCommand,
  PurgeCommand,
];
