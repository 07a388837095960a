import { accessSync, constants, statSync } from 'node:fs';
import { delimiter, join } from 'node:path';

export const INSTALL_STEP =
  'In a clone of Backstory, run: npm install --global "./$(npm pack --silent)"';

const PACKAGE_PROGRAMS = join('node_modules', '.bin');

/** Where a shell of the user's would find a program. */
export function findProgram(name: string): string | undefined {
  const { PATH = '', PATHEXT, npm_execpath: packageManager } = process.env;
  const endings = ['', ...(PATHEXT?.split(';') ?? [])];
  return (
    PATH.split(delimiter)
      // npx and `npm run` add these for one command. An agent will not have them.
      .filter((folder) => !(packageManager && folder.endsWith(PACKAGE_PROGRAMS)))
      .flatMap((folder) => endings.map((ending) => join(folder, name + ending)))
      .find(isProgram)
  );
}

export function isProgram(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}
