import type { AnyCommand } from '../../parse-arguments.js';
import { DoctorCommand } from './doctor.js';
import { InitCommand } from './init.js';
import { UninstallCommand } from './uninstall.js';

export const SETUP_COMMANDS: readonly AnyCommand[] = [InitCommand, DoctorCommand, UninstallCommand];
