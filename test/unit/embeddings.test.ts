import { expect, test } from 'vitest';
import { embeddingsFrom } from '../../src/config/embeddings.js';

const from = (url) => embeddingsFrom([{ url, model: 'tiny' }]);

test.each([
  ['http://localhost:11434', 'http://127.0.0.1:11434/v1/embeddings'],
  [' HTTP://127.0.0.1:8080/v1/ ', 'http://127.0.0.1:8080/v1/embeddings'],
  ['http://[::1]:8080/api/embeddings', 'http://[::1]:8080/api/embeddings'],
])('%s is an endpoint', (given, url) => {
  expect(from(given).embeddings.url).toBe(url);
});

test.each([
  'http://models.example/v1',
  'http://127.0.0.1.example/v1',
  'http://localhost@models.example/v1',
  'localhost:11434',
])('%s is refused', (given) => {
  expect(from(given)).toEqual({ problem: expect.stringContaining('must start with') });
});
