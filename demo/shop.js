const FILES = {
  'package.json': '{ "name": "shop", "type": "module", "scripts": { "test": "node --test" } }\n',
  'src/total.js': `export function total(prices) {
  const sum = prices.reduce((sum, price) => sum + price, 0);
  return sum;
}
`,
  'test/total.test.js': `import assert from 'node:assert/strict';
import test from 'node:test';
import { total } from '../src/total.js';

test('a total is a whole number of cents', () => {
  assert.equal(Number(total([0.1, 0.2])), 0.3);
});
`,
};

/** A small project with one failing test. */
export function openShop(stage) {
  stage.repo = stage.scratch.repo('shop');
  stage.repo.write(FILES);
  stage.repo.git('add', '.');
  stage.repo.git('commit', '-q', '-m', 'Add the cart total');
  stage.repo.git('switch', '-q', '-c', 'fix/cart-total');
  stage.repo.git('init', '-q', '--bare', '-b', 'main', stage.scratch.folder('shop.git'));
  stage.repo.git('remote', 'add', 'origin', '../shop.git');
  stage.repo.git('push', '-q', 'origin', 'main');
}
