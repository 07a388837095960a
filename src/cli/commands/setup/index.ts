import type { AnyCommand } from '../../parse-arguments.js';
import { AuditCommand } from './audit.js';
import { CheckCommand } from './check.js';
import { CompletionCommand } from './completion.js';
import { DoctorCommand } from './doctor.js';
import { InitCommand } from './init.js';
import { UninstallCommand } from './uninstall.js';

export const SETUP_COMMANDS: readonly AnyCommand[] = [
  InitCommand,
  DoctorCommand,
  CheckCommand,
  AuditCommand,
  CompletionCommand,
  UninstallCommand,
];
