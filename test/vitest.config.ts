import { defineConfig } from 'vitest/config';

// These tests start many processes; the limit only catches hangs.
const slow = { testTimeout: 180_000, hookTimeout: 180_000 };

export default defineConfig({
  test: {
    root: import.meta.dirname,
    projects: [
      { test: { name: 'unit', include: ['unit/**/*.test.ts'], testTimeout: 60_000 } },
      { test: { name: 'cli', include: ['cli/**/*.test.ts'], ...slow } },
      { test: { name: 'agents', include: ['agents/**/*.test.ts'], ...slow } },
    ],
  },
});
