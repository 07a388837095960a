/** Gets as many refs as possible to a host that may refuse a whole push, and not say why. */
import { distinct } from '../base/groups.js';
import type { RefUpdate } from '../git/refs.js';
import { firstToPush, type Rejection } from '../git/transport.js';

/** Returns the rejections, by ref. */
export type Push = (updates: readonly RefUpdate[]) => Promise<Map<string, Rejection>>;

/** What one sync has found out about the host. */
export class HostLimits {
  refsPerPush = Infinity;
  /** Finding the culprits in a refused push takes more pushes. The rest waits for the next sync. */
  splitsLeft = 40;
  /** It lets this user push nothing. */
  denial: Rejection | undefined;
}

/** In GitHub's words: "Pushes can not update more than 5 branches or tags." */
const NAMED_LIMIT = /\b(?:more than|at most) ([1-9]\d*) (?:branches|refs|references)\b/i;
const SAMPLES = 3;

export class Delivery {
  private readonly rejections = new Map<string, Rejection>();
  /** Neither taken, nor refused for a reason of their own. */
  private readonly open: Set<RefUpdate>;
  private mostTakenAtOnce = 0;

  constructor(
    updates: readonly RefUpdate[],
    private readonly push: Push,
    private readonly limits: HostLimits,
  ) {
    this.open = new Set(updates);
  }

  /** Each ref has either moved, or is among the rejections that this returns. */
  async run(): Promise<Map<string, Rejection>> {
    await this.deliver([...this.open]);
    return this.rejections;
  }

  private async deliver(updates: readonly RefUpdate[]): Promise<void> {
    let rest = this.stillOpen(updates);
    while (rest.length > 0) {
      const batch = firstToPush(rest.slice(0, this.limits.refsPerPush));
      const refusal = await this.send(batch);
      if (refusal) await this.takeApart(this.stillOpen(batch), refusal);
      rest = this.stillOpen(rest);
    }
  }

  /** The push had too many refs, or one that is at fault, or the host takes none like these. */
  private async takeApart(suspects: readonly RefUpdate[], refusal: Rejection): Promise<void> {
    const { limits } = this;
    const namedLimit = Number(NAMED_LIMIT.exec(refusal.reason)?.[1]);
    if (namedLimit < suspects.length) {
      limits.refsPerPush = namedLimit;
      return this.deliver(suspects);
    }
    if (this.mostTakenAtOnce === 0) await this.sample();
    if (limits.splitsLeft-- <= 0) {
      this.reject(suspects, refusal);
      return;
    }

    const half = Math.ceil(suspects.length / 2);
    await this.deliver(suspects.slice(0, half));
    await this.deliver(suspects.slice(half));
    const wereTooMany = suspects.every(({ ref }) => !this.rejections.has(ref));
    if (wereTooMany) limits.refsPerPush = this.mostTakenAtOnce;
  }

  /** A host that takes none of a few refs, each on its own, is not asked about the others. */
  private async sample(): Promise<void> {
    const all = [...this.open];
    const samples = Array.from(
      { length: SAMPLES },
      (_, number) => all[Math.floor((number * all.length) / SAMPLES)],
    );
    let refusal: Rejection | undefined;
    for (const update of distinct(samples)) {
      await this.send([update]);
      refusal = this.rejections.get(update.ref);
      if (!refusal || refusal.isRace) return;
    }
    if (refusal) this.reject(all, refusal);
  }

  /** Returns the refusal of the push as a whole, which leaves its refs open. */
  private async send(batch: readonly RefUpdate[]): Promise<Rejection | undefined> {
    const { limits } = this;
    if (limits.denial) {
      this.reject(batch, limits.denial);
      return undefined;
    }
    const answers = await this.push(batch);
    limits.denial = [...answers.values()].find(({ scope }) => scope === 'user');
    this.mostTakenAtOnce = Math.max(this.mostTakenAtOnce, batch.length - answers.size);

    const unexplained = [...answers.values()].filter(({ scope }) => scope === 'push');
    const isWholesale = answers.size === batch.length && unexplained.length > 1;
    for (const update of batch) {
      const answer = answers.get(update.ref);
      if (!answer) this.open.delete(update);
      else if (!isWholesale || answer.scope !== 'push') this.reject([update], answer);
    }
    return isWholesale ? unexplained[0] : undefined;
  }

  private reject(updates: readonly RefUpdate[], rejection: Rejection): void {
    for (const update of updates) {
      if (this.open.delete(update)) this.rejections.set(update.ref, rejection);
    }
  }

  private stillOpen(updates: readonly RefUpdate[]): RefUpdate[] {
    return updates.filter((update) => this.open.has(update));
  }
}
