/**
 * An agent's personal settings hold for every repository. Each clone notes which of our entries
 * there are meant for it. Hooks read this, so it imports little.
 */
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { readIfPresent, writePrivateFile } from '../base/private-files.js';

/** A personal entry acts in the clones that were `joined`, or in all that are not left out. */
export const PERSONAL_ORIGINS = ['joined', 'global'] as const;
export type PersonalOrigin = (typeof PERSONAL_ORIGINS)[number];
/** Which settings a call comes from: the value of `--from`. */
export type Origin = 'project' | PersonalOrigin;

export const PARTS = ['hooks', 'mcp'] as const;
export type Part = (typeof PARTS)[number];

const LEFT_OUT = 'left-out';

export class PersonalSetup {
  private readonly path: string;
  private readonly lines: Set<string>;

  constructor(commonDir: string) {
    this.path = join(commonDir, 'backstory', 'personal-setup');
    this.lines = new Set(readIfPresent(this.path)?.split('\n').filter(Boolean));
  }

  get isLeftOut(): boolean {
    return this.lines.has(LEFT_OUT);
  }

  /** Without `agent`, whether any does. */
  uses(part: Part, agent?: string): boolean {
    if (agent !== undefined) return this.lines.has(`${part} ${agent}`);
    return [...this.lines].some((line) => line.startsWith(`${part} `));
  }

  admits(origin: PersonalOrigin, part: Part, agent?: string): boolean {
    return !this.isLeftOut && (origin === 'global' || this.uses(part, agent));
  }

  setUses(part: Part, agent: string, isUsed: boolean): void {
    this.set(`${part} ${agent}`, isUsed);
  }

  setLeftOut(isLeftOut: boolean): void {
    this.set(LEFT_OUT, isLeftOut);
  }

  private set(line: string, isThere: boolean): void {
    if (this.lines.has(line) === isThere) return;
    if (isThere) this.lines.add(line);
    else this.lines.delete(line);
    if (this.lines.size === 0) rmSync(this.path, { force: true });
    else writePrivateFile(this.path, `${[...this.lines].join('\n')}\n`);
  }
}

export function isPersonal(origin: string | undefined): origin is PersonalOrigin {
  return PERSONAL_ORIGINS.some((each) => each === origin);
}

/** Of a personal file that holds our hooks, whether as commands or as a plugin. */
export function personalOriginIn(text: string): PersonalOrigin {
  return /--from(', '| )global/.test(text) ? 'global' : 'joined';
}
