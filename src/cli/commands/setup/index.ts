import type { AnyCommand } from '../../parse-arguments.js';
import { AuditCommand } from '../health/audit.js';
import { CheckCommand } from '../health/check.js';
import { DoctorCommand } from '../health/doctor.js';
import { CompletionCommand } from './completion.js';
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
