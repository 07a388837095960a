import type { AnyCommand } from '../../parse-arguments.js';

export const SETUP_COMMANDS: readonly AnyCommand[] = [];
