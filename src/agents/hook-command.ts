/**
 * The commands in agents' settings. Each exits 0 whatever happens, so it can never block an agent,
 * and where the program is missing it reads the payload, so the agent writes to no closed pipe.
 *
 * None holds a double quote or a backslash, which Windows programs unescape each in their own way.
 */
import { LAUNCHERS, REACH_LAUNCHERS } from '../config/launchers.js';
import { PERSONAL_ORIGINS, type Origin, type PersonalOrigin } from '../config/personal-setup.js';
import { DEFAULT_AGENT } from './hook-registry.js';
import { PROGRAM } from './hook-setup.js';

/** With this variable set, cmd does not run a backstory.cmd that lies in the checkout. */
export const PATH_ALONE = 'NoDefaultCurrentDirectoryInExePath';

export interface HookCommands {
  sh: string;
  /** In the syntax of 5.1, which 7 has too. */
  powerShell: string;
  /** For PowerShell and cmd alike. */
  windows: string;
  /** For an agent that has one command for every system. */
  anyShell: string;
}

export function hookCommands(agent: string, event: string, origin: Origin): HookCommands {
  const words = `log ${event}${agent === DEFAULT_AGENT ? '' : ` --agent ${agent}`} --from ${origin}`;
  const sh = `${REACH_LAUNCHERS}; command -v ${PROGRAM} >/dev/null && ${PROGRAM} ${words} || cat >/dev/null`;
  // To PowerShell and sh this is a quoted word, and to cmd all that follows it is a remark.
  const cmd = `'& ${PROGRAM} ${words} 2>nul || more >nul & exit 0 & rem '`;
  // As an application, since the execution policy may forbid npm's backstory.ps1.
  const call = `& (gcm ${PROGRAM} -Type Application -ea Stop)[0] ${words}`;
  const drain = '$null = [Console]::In.ReadToEnd()';
  const powerShell = `try { ${call} } catch { ${drain} }; exit 0`;
  const piped = `try { if ($piped) { $piped | ${call} } else { ${call} } } catch { if (!$piped) { ${drain} } }; exit 0`;

  return {
    sh,
    powerShell,
    windows: `set ${PATH_ALONE}=${cmd}; ${powerShell}`,
    // `set` is harmless in all three, and sh takes what is between the backticks for a comment.
    // Cursor pipes its payload into the first command on Windows, and elsewhere appends it to the last.
    anyShell: `set piped; set cmd=${cmd}; set powershell \`#; ${piped}; \`; eval '${sh}'`,
  };
}

/** What the first release wrote, and what people write by hand. */
const PLAIN_COMMAND = new RegExp(
  [
    String.raw`^(command -v (git-)?backstory >/dev/null( 2>&1)? && )?`,
    String.raw`(git[- ])?backstory log [\w.-]+( --agent[ =][\w-]+)?`,
    String.raw`( \|\| (cat >/dev/null|true))?$`,
  ].join(''),
);
const WORDS = / log ([\w.-]+)(?: --agent ([\w-]+))? --from /;

/** A command that does anything besides calling the hook entry is the user's own. */
export function isHookCommand(command: unknown): boolean {
  if (typeof command !== 'string') return false;
  const [, event, agent = DEFAULT_AGENT] = WORDS.exec(command) ?? [];
  if (event === undefined) return PLAIN_COMMAND.test(command.trim());
  return (['project', ...PERSONAL_ORIGINS] as const).some((origin) =>
    Object.values(hookCommands(agent, event, origin)).includes(command.trim()),
  );
}

/** For personal settings. Agents start a server without a shell, which npm's shims on Windows need. */
export function serverCommand(origin: PersonalOrigin, ...more: string[]) {
  const words = ['mcp', '--from', origin, ...more];
  if (process.platform === 'win32') {
    return {
      command: 'cmd',
      args: ['/d', '/c', 'set', `${PATH_ALONE}=1`, '&&', PROGRAM, ...words],
    };
  }
  const script = `PATH="$PATH:$HOME/${LAUNCHERS}"; exec ${PROGRAM} "$@"`;
  return { command: 'sh', args: ['-c', script, 'sh', ...words] };
}
