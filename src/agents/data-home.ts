import { homedir } from 'node:os';
import { join } from 'node:path';

/** Where a program that follows the XDG convention, on every system, keeps its data. */
export function dataHome(program: string): string {
  return join(process.env.XDG_DATA_HOME || join(homedir(), '.local', 'share'), program);
}
