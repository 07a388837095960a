import { Team } from './team.js';
import { Clock, WorkingAgent } from './working-agent.js';

export const CART = 'export function total(items) {\n  return items.reduce(addPrice, 0);\n}\n';
export const CART_TEST = `test('sums the prices', () => {
  expect(total(oneItem)).toBe(100);
  expect(total(twoItems)).toBe(250);
});
`;
export const ROUNDING = [
  'return items.reduce(addPrice, 0);',
  'const exact = items.reduce(addPrice, 0);\n  return roundToCents(exact);',
];

/** A member's clone on a fresh branch of a small shop. */
export class Branch {
  team = new Team();
  repo = this.team.member('ann');
  clock = new Clock();
  sessions = 0;

  constructor(files = {}) {
    this.commit('Add the cart', { 'src/cart.js': CART, 'test/cart.test.js': CART_TEST, ...files });
    this.repo.git('push', '-q', '--no-verify');
    this.repo.git('checkout', '-q', '-b', 'rounding');
  }

  agent(prompt = 'Round the cart total to cents') {
    return new WorkingAgent(this.repo, `s${++this.sessions}`, this.clock, prompt);
  }

  rounds(prompt) {
    return this.agent(prompt).replace('src/cart.js', ...ROUNDING);
  }

  commit(message = 'Round the total', files = {}) {
    return this.clock.later(this.repo).commit(message, files);
  }

  publish() {
    this.repo.git('push', '-q', '--no-verify', 'origin', 'rounding');
    this.repo.run('sync');
  }

  /** Commits, and gives the findings above notes. */
  alarms() {
    this.commit();
    return reviewOf(this.repo)
      .findings.filter(({ level }) => level !== 'note')
      .map(({ rule }) => rule);
  }
}

export const reviewOf = (repo, ...flags) => repo.json('review', '--fail-on=never', ...flags);
