import { availableParallelism } from 'node:os';
import { defineConfig } from 'vitest/config';

// These tests run the built program, in many processes; the limits only catch hangs.
const slow = {
  testTimeout: 180_000,
  hookTimeout: 180_000,
  globalSetup: 'support/build.ts',
  // Node cannot load its module build, which imports a folder.
  server: { deps: { inline: ['clipanion'] } },
  setupFiles: 'support/let-vitest-report.ts',
};

export default defineConfig({
  test: {
    root: import.meta.dirname,
    // These tests often wait for other processes, so the default would leave cores idle.
    maxWorkers: availableParallelism() + 1,
    projects: [
      { test: { name: 'unit', include: ['unit/**/*.test.ts'], testTimeout: 60_000 } },
      { test: { name: 'cli', include: ['cli/**/*.test.ts'], ...slow } },
      {
        test: {
          name: 'agents',
          include: ['agents/**/*.test.ts'],
          ...slow,
          globalSetup: [slow.globalSetup, 'agents/support/install.ts'],
        },
      },
    ],
  },
});
