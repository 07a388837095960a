import type Libsql from 'libsql';
import { BackstoryError, messageOf } from './errors.js';

/** It is native code, which only the commands that need it should pay for, or fail without. */
export function loadSqlite(): typeof Libsql {
  try {
    // eslint-disable-next-line @typescript-eslint/no-require-imports -- an adapter cannot await
    return require('libsql') as typeof Libsql;
  } catch (error) {
    const system = `${process.platform}-${process.arch}`;
    const [cause] = messageOf(error).split('\n', 1);
    throw new BackstoryError(
      `This needs SQLite, and the libsql package could not be loaded on ${system}: ${cause}`,
      system === 'win32-arm64'
        ? 'It has no build for Windows on Arm. Install the x64 build of Node, and Backstory with that.'
        : "Install Backstory again, with npm's optional dependencies.",
    );
  }
}
