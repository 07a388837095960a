import { execFileSync } from 'node:child_process';
import * as fs from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import { text } from 'node:stream/consumers';
import { expect, onTestFinished, test } from 'vitest';
import { ForeignCheckout } from '../../src/git/foreign-checkout.js';

test('withheld files stay out of the patch, and off the command line', async () => {
  const root = fs.mkdtempSync(join(tmpdir(), 'backstory-'));
  onTestFinished(() => fs.rmSync(root, { recursive: true }));
  const env = { HOME: root, PATH: process.env.PATH, GIT_CONFIG_NOSYSTEM: '1' };
  const git = (args, input?) => execFileSync('git', args, { cwd: root, env, input });
  const write = (name, content) => fs.writeFileSync(join(root, name), content);
  for (const name of ['cart.js', 'secret-changed', 'secret-deleted', 'secret-staged'])
    write(name, 'old\n');
  git(['init', '-q']);
  git(['add', '.']);
  git(['-c', 'user.name=Dev', '-c', 'user.email=dev@example.com', 'commit', '-qm', 'Start']);
  for (const name of ['cart.js', 'secret-changed', 'secret-staged', 'secret-new'])
    write(name, 'new\n');
  git(['add', 'secret-staged', 'secret-new']);
  fs.rmSync(join(root, 'secret-deleted'));

  const given = [];
  const checkout = new ForeignCheckout((args, input) => {
    given.push(...args);
    return Readable.from([git(args, input)]);
  });
  const { patch, withheld } = await checkout.uncommitted('HEAD', ({ path }) => path !== 'cart.js');
  expect((await text(patch)).match(/^diff .*/gm)).toEqual(['diff --git a/cart.js b/cart.js']);
  expect(withheld).toEqual(['secret-changed', 'secret-deleted', 'secret-new', 'secret-staged']);
  expect(given.join(' ')).not.toContain('secret');
});
