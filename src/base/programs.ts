import { accessSync, constants, statSync } from 'node:fs';
import { delimiter, extname, isAbsolute, join } from 'node:path';

export const INSTALL_STEP =
  'In a clone of Backstory, run: npm install --global "./$(npm pack --silent)"';

const PACKAGE_PROGRAMS = join('node_modules', '.bin');

/** Where a shell of the user's would find a program. */
export function findProgram(name: string): string | undefined {
  const { PATH = '', npm_execpath: packageManager } = process.env;
  const endings = process.platform === 'win32' ? windowsEndings(name) : [''];
  return (
    PATH.split(delimiter)
      .map((folder) => folder.replace(/^"(.*)"$/, '$1'))
      // Any other entry depends on the current folder, which is somebody's checkout.
      .filter((folder) => isAbsolute(folder))
      // npx and `npm run` add these for one command. An agent will not have them.
      .filter((folder) => !(packageManager && folder.endsWith(PACKAGE_PROGRAMS)))
      .flatMap((folder) => endings.map((ending) => join(folder, name + ending)))
      .find(isProgram)
  );
}

/** Beside `x.cmd`, npm puts an `x` for Git Bash, which Windows cannot start. */
function windowsEndings(name: string): string[] {
  const endings = (process.env.PATHEXT ?? '.com;.exe;.bat;.cmd').toLowerCase().split(';');
  return endings.includes(extname(name).toLowerCase()) ? [''] : endings.filter(Boolean);
}

export function isProgram(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}
