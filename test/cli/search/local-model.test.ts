import { once } from 'node:events';
import { existsSync, readFileSync, truncateSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { describe, expect, onTestFinished, test } from 'vitest';
import { ClaudeSession } from '../../support/claude-session.js';
import { learn } from '../../support/memory.js';
import { realModel, safetensors, tinyModel, tinyModelFiles } from '../../support/models.js';
import { imported, inAgent } from '../../support/team.js';
import { World } from '../../support/world.js';

const found = (repo, ...args) => repo.json('search', ...args).map(({ id }) => id);

function shop() {
  const repo = new World().repo();
  imported(repo, 'cart', 'Fix the cart');
  const { path } = repo.json('embeddings', 'install', tinyModel(repo.world));
  return { repo, path };
}

describe('search', () => {
  test('goes by meaning from install until off, and by the model that is installed now', () => {
    const { repo, path } = shop();
    const note = learn(repo, 'Deploy only from the release branch');
    expect(found(repo, 'basket')).toEqual(['cart']);
    expect(found(repo, 'ship')).toEqual([note]);
    expect(found(repo, 'forecast')).toEqual([]);
    expect(found(repo, 'basket', '--author', 'nobody')).toEqual([]);
    expect(found(repo, 'release')).toEqual([note]);

    const other = tinyModelFiles([['cart', 'trolley'], ['basket']]);
    repo.run('embeddings', 'install', tinyModel(repo.world, other));
    expect([found(repo, 'trolley'), found(repo, 'basket')]).toEqual([['cart'], []]);

    expect(repo.json('embeddings', 'off', '--dry-run')).toEqual({ removed: path, dryRun: true });
    expect(found(repo, 'trolley')).toEqual(['cart']);
    repo.run('embeddings', 'off');
    expect([found(repo, 'trolley'), found(repo, 'cart')]).toEqual([[], ['cart']]);
    expect(existsSync(path)).toBe(false);
  });

  test('finds a late passage of a session that went on, and shows that passage', () => {
    const { repo } = shop();
    const session = imported(repo, 'long', `Tidy up. ${'Then go on tidying. '.repeat(200)}`);
    expect(found(repo, 'forecast')).toEqual([]);
    session.prompt('What else?').reply('The weather widget is generated.');
    repo.run('import');
    expect(repo.json('search', 'forecast')).toMatchObject([
      { id: 'long', source: 'reply', passage: 'The weather widget is generated.' },
    ]);
  });

  test('keeps a private session from an agent, and nothing of a purged one', () => {
    const { repo } = shop();
    expect(found(inAgent(repo), 'basket')).toEqual(['cart']);
    repo.run('private', 'cart');
    expect(found(inAgent(repo), 'basket')).toEqual([]);
    repo.run('purge', 'cart', '--yes');
    expect(repo.exists('.git/backstory/cache/search')).toBe(false);
    expect(found(repo, 'basket')).toEqual([]);
  });

  test('goes by meaning over MCP too', async () => {
    const { repo } = shop();
    const client = new Client({ name: 'test', version: '1' });
    const server = { command: 'backstory', args: ['mcp'], ...repo.spawnOptions() };
    await client.connect(new StdioClientTransport(server));
    onTestFinished(() => client.close());
    const { content } = await client.callTool({ name: 'search', arguments: { query: 'basket' } });
    expect(content[0].text).toContain('Fix the cart');
  });

  test('goes by words, and says so, when the model is damaged', () => {
    const { repo, path } = shop();
    truncateSync(path, 40);
    const { stdout, stderr } = repo.try('search', 'cart', '--json');
    expect(JSON.parse(stdout)).toMatchObject([{ id: 'cart' }]);
    expect(stderr).toContain('"backstory embeddings install" again');
  });

  test('with a real model, finds sessions that share no word with the question', (context) => {
    const repo = new World().repo();
    const asked = {
      login: ['Users cannot sign in with their password', 'login authentication'],
      photos: ['Resize the uploaded pictures', 'smaller photos and images'],
      money: ['The invoice has the wrong price', 'billing cost payment'],
    };
    for (const [id, [prompt]] of Object.entries(asked)) {
      new ClaudeSession(repo, id, { hooks: false }).turn(prompt);
    }
    repo.run('import');
    for (const [, question] of Object.values(asked)) expect(found(repo, question)).toEqual([]);

    repo.run('embeddings', 'install', realModel(context));
    for (const [id, [, question]] of Object.entries(asked)) {
      expect(found(repo, question)[0], question).toBe(id);
    }
    expect(found(repo, 'banana smoothie')).toEqual([]);
  });
});

describe('embeddings install', () => {
  async function hub(repo, answer) {
    const requests = [];
    const server = createServer((request, response) => {
      requests.push(request.url);
      answer(tinyModelFiles()[request.url.split('/').at(-1)], response);
    });
    await once(server.listen(0, '127.0.0.1'), 'listening');
    onTestFinished(() => server.close().closeAllConnections());
    const user = repo.withEnv({ HF_ENDPOINT: `http://127.0.0.1:${server.address().port}/` });
    return { requests, run: (...args) => user.start('backstory', args) };
  }

  test('downloads when it is asked to, outside a repository too, and nothing else does', async () => {
    const repo = new World().repo();
    imported(repo, 'cart', 'Fix the cart');
    const { requests, run } = await hub(repo, (file, response) => response.end(file));
    await run('search', 'basket');
    await run('recall', 'basket');
    expect(requests).toEqual([]);

    const installing = await run('embeddings', 'install', 'shop/tiny', '-C', repo.world.home);
    expect(installing).toMatchObject({ status: 0, stdout: expect.stringContaining('shop/tiny') });
    expect((await run('search', 'basket')).stdout).toContain('Fix the cart');
    expect(requests).toEqual([
      '/shop/tiny/resolve/main/tokenizer.json',
      '/shop/tiny/resolve/main/model.safetensors',
    ]);

    await run('embeddings', 'install');
    expect(requests.at(-1)).toMatch(/multilingual-MiniLM-L12-v2\/resolve\/[\da-f]{40}\//);
  });

  test.each([
    ['refuses', (_, response) => response.writeHead(404).end(), 'status 404'],
    ['sends a page', (_, response) => response.end('<html>'), 'tokenizer.json of shop/tiny'],
    [
      'stops early',
      (file, response) => response.end(Buffer.isBuffer(file) ? file.subarray(0, -4) : file),
      'ends too early',
    ],
  ])('keeps the installed model when the hub %s', async (_, answer, cause) => {
    const { repo, path } = shop();
    const before = readFileSync(path);
    const { status, stderr } = await (
      await hub(repo, answer)
    ).run('embeddings', 'install', 'shop/tiny');
    expect({ status, stderr }).toEqual({ status: 1, stderr: expect.stringContaining(cause) });
    expect(readFileSync(path)).toEqual(before);
  });

  test('names what is wrong with a folder', () => {
    const repo = new World().repo();
    const withTable = (name, shape, ...values) => ({
      ...tinyModelFiles([['cart', 'basket']]),
      'model.safetensors': safetensors({
        [name]: { dtype: 'F32', shape, values: Float32Array.from(values) },
      }),
    });
    const causes = [
      [{}, 'has no tokenizer.json'],
      [{ 'tokenizer.json': '{"model": {"vocab": {}}}' }, 'neither a Unigram nor a WordPiece'],
      [withTable('pooler', [2, 1], 1, 1), 'no table of token vectors'],
      [withTable('embeddings', [1, 1], 1), 'fewer rows than the tokenizer'],
      [withTable('embeddings', [2, 5], 1, 1), 'unusable size'],
      [withTable('embeddings', [2, 1], 1, NaN), 'not numbers'],
    ];
    for (const [files, cause] of causes) {
      expect(repo.try('embeddings', 'install', tinyModel(repo.world, files))).toMatchObject({
        status: 1,
        stderr: expect.stringContaining(cause),
      });
    }
    expect(repo.try('embeddings', 'install', './nowhere').status).toBe(2);
    expect(existsSync(join(repo.world.home, '.backstory/embeddings'))).toBe(false);
  });
});
