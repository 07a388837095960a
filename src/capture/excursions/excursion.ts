/** What a session did in other repositories than the one that it started in. */
import { existsSync } from 'node:fs';
import { dirname, isAbsolute } from 'node:path';
import { wordSet } from '../../base/text.js';
import type { Observation } from '../../events/observation.js';
import type { CommandKind } from '../../events/schema.js';
import type { SessionKey } from '../../events/session-key.js';
import { type CheckoutLocation, locateCheckout } from '../../git/locate.js';
import { commandKinds } from '../../shell/kinds/classify.js';
import { parseCommand } from '../../shell/parse.js';
import type { EventMaker } from '../event-maker.js';

const CHECKS: readonly CommandKind[] = ['test', 'build', 'lint'];
/** These only cut down what a check prints. */
const FILTERS = wordSet('head tail grep');

export class Excursion {
  /** By the other repository's git directory. */
  readonly byRepository = new Map<string, { workTree: string; seen: Observation[] }>();
  private readonly checkouts = new Map<string, CheckoutLocation | undefined>();

  constructor(
    readonly key: SessionKey,
    private readonly commonDir: string,
    /** That of the repository where it started, whose privacy rules go along. */
    readonly maker: EventMaker,
  ) {}

  /** Keeps the edits and checks that belong elsewhere, and returns all that it was given. */
  note(observations: Observation[]): Observation[] {
    for (const seen of observations) {
      const checkout = this.checkoutOf(seen);
      if (!checkout || checkout.commonDir === this.commonDir) continue;
      const there = this.byRepository.get(checkout.commonDir) ?? { ...checkout, seen: [] };
      there.seen.push(seen);
      this.byRepository.set(checkout.commonDir, there);
    }
    return observations;
  }

  /** Undefined for anything but an edit or a check: another repository may be public. */
  checkoutOf(seen: Observation): CheckoutLocation | undefined {
    const { checkouts } = this.maker.options;
    if (seen.kind === 'edit') return this.around(dirname(checkouts.absolute(seen.file, seen.cwd)));
    if (seen.kind !== 'command' || seen.cwd === undefined) return undefined;
    const isHere = this.around(seen.cwd)?.commonDir === this.commonDir;
    if (isHere && !/\b(?:cd|pushd)\b/.test(seen.command)) return undefined;
    const { commands: rules } = this.maker.options.config;
    const calls = parseCommand(seen).filter(
      ({ program, before }) => program !== 'cd' && !(before === '|' && FILTERS.has(program)),
    );
    const [directory, another] = new Set(calls.map((call) => call.directory));
    const areChecks = calls.every((call) =>
      commandKinds([call], rules).some((kind) => CHECKS.includes(kind)),
    );
    if (!areChecks || directory === undefined || another !== undefined) return undefined;
    return this.around(checkouts.absolute(directory, seen.cwd));
  }

  private around(directory: string): CheckoutLocation | undefined {
    if (!this.checkouts.has(directory)) {
      let existing = directory;
      while (!existsSync(existing) && existing !== dirname(existing)) existing = dirname(existing);
      this.checkouts.set(directory, isAbsolute(existing) ? locateCheckout(existing) : undefined);
    }
    return this.checkouts.get(directory);
  }
}
