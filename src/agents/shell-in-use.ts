/** Which shell runs an agent's command, where that is not a POSIX one. */
import { isWindowsPath } from '../base/portable-paths.js';
import { POWERSHELL } from '../shell/dialect.js';

/** For an agent that has a tool for each shell. */
export function shellOfTool(tool: unknown): string | undefined {
  return typeof tool === 'string' && tool.toLowerCase() === POWERSHELL ? POWERSHELL : undefined;
}

/** For one whose only tool uses the system's. The session's folder tells, also in an import elsewhere. */
export function shellOfSystem(cwd: unknown): string | undefined {
  return typeof cwd === 'string' && isWindowsPath(cwd) ? POWERSHELL : undefined;
}
