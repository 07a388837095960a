import type { AnyCommand } from '../../parse-arguments.js';
import { CleanCommand, SweepCommand } from '../forget/clean.js';
import { PurgeCommand } from '../forget/purge.js';
import { BackgroundCommand, PrePushCommand } from './background.js';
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
