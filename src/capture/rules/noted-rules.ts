import { distinct } from '../../base/groups.js';
import { branchInHeadFile, locateCheckout } from '../../git/locate.js';
import type { SpoolHeader } from '../spool.js';
import type { CheckoutRules } from './note.js';
import { notedSettings, type NotedSettings } from './noted-settings.js';
import { ALWAYS, type LastingRules, type SessionRules, type TurnRules } from './session-rules.js';

/** Gathers the notes of the events that one flush stores. The strictest of them holds for all. */
export class NotedRules {
  /** No hook saw the transcript's events up to this time. */
  unseenThrough: string | undefined;
  /** By their JSON, since most hooks note the same. */
  private readonly checkouts = new Map<string, CheckoutRules>();
  private readonly variables = new Set<string>();
  private lastNoted: string[] = [];
  private isUnknown = false;

  add({ rules, workTree, branch }: SpoolHeader): void {
    if (!rules) {
      // The first release noted none. Today's rules stand in, unless the checkout has moved on.
      this.isUnknown ||= rules === null || !isStillOn(workTree, branch);
      return;
    }
    for (const each of rules.secrets) this.variables.add(each);
    const noted = rules.checkouts.map((each) => [JSON.stringify(each), each] as const);
    for (const [key, checkout] of noted) this.checkouts.set(key, checkout);
    this.lastNoted = noted.map(([key]) => key);
  }

  /** Joins them with what earlier flushes left. `today` are the patterns that apply now. */
  async resolve(earlier: readonly LastingRules[], today: readonly string[]): Promise<SessionRules> {
    const noted: (NotedSettings & TurnRules & { key: string; secrets: string[] })[] = [];
    for (const [key, checkout] of this.checkouts) {
      const settings = await notedSettings(checkout, today);
      noted.push({ ...settings, key, secrets: checkout.secrets, ignores: ignoresOf(checkout) });
    }
    const all = (field: 'secrets' | 'terms' | 'patterns') =>
      distinct([...earlier, ...noted].flatMap((each) => each[field]));
    const isUnknown = this.isUnknown || noted.some((each) => each.isUnknown);
    const unknownTimes = [this.unseenThrough, ...earlier.map((each) => each.unknownThrough)];
    return {
      ...strictestOf([...distinct(earlier.map(({ openTurn }) => openTurn)), ...noted]),
      secrets: distinct([...all('secrets'), ...this.variables]),
      terms: all('terms'),
      patterns: all('patterns'),
      unknownThrough: isUnknown ? ALWAYS : distinct(unknownTimes).sort().at(-1),
      openTurn: strictestOf(noted.filter(({ key }) => this.lastNoted.includes(key))),
    };
  }
}

function isStillOn(workTree: string, branch: string | undefined): boolean {
  const checkout = locateCheckout(workTree);
  return checkout?.workTree === workTree && branchInHeadFile(checkout) === branch;
}

/** None where no rule is set, as in git's own `info/exclude` of comments, which spares asking git. */
function ignoresOf({ ignores, exclude }: CheckoutRules): TurnRules['ignores'] {
  return Object.keys(ignores).length > 0 || /^[^#\n]/m.test(exclude) ? [{ ignores, exclude }] : [];
}

function strictestOf(all: readonly TurnRules[]): TurnRules {
  const ignores = all.flatMap((each) => each.ignores);
  return {
    isSummary: all.some(({ isSummary }) => isSummary),
    ignores: [...new Map(ignores.map((each) => [JSON.stringify(each), each])).values()],
  };
}
