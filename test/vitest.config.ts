import { availableParallelism } from 'node:os';
import { defineConfig } from 'vitest/config';

// These tests run the built program, in many processes; the limits only catch hangs.
const slow = {
  testTimeout: 180_000,
  hookTimeout: 180_000,
  expect: { poll: { timeout: 30_000 } },
  // A failure can print every object of a repository, and bury the other failures.
  diff: { truncateThreshold: 80 },
  globalSetup: 'support/build.ts',
  // Node cannot load its module build, which imports a folder.
  server: { deps: { inline: ['clipanion'] } },
  // What a test reads in its own process is on loopback.
  env: { http_proxy: '', HTTP_PROXY: '', https_proxy: '', HTTPS_PROXY: '' },
  setupFiles: 'support/let-vitest-report.ts',
};

// One real path through each feature. With the unit tests, these are `npm test`.
const MAIN_PATHS = [
  'agents/codex',
  'assist/model-help',
  'forget/forget',
  'handoff/resume',
  'health/doctor',
  'insight/cost',
  'install/init',
  'interface/commands',
  'memory/mcp',
  'memory/triggers',
  'memory/work',
  'privacy/privacy',
  'reading/judgements',
  'recording/own-commits',
  'review/verdicts',
  'sandbox/pull',
  'search/search',
  'sync/share',
].map((name) => `cli/${name}.test.ts`);

export default defineConfig({
  test: {
    root: import.meta.dirname,
    // These tests often wait for other processes, so the default would leave cores idle.
    maxWorkers: availableParallelism() + 1,
    projects: [
      { test: { name: 'unit', include: ['unit/**/*.test.ts'], testTimeout: 60_000 } },
      { test: { name: 'main-paths', include: MAIN_PATHS, ...slow } },
      { test: { name: 'cli', include: ['cli/**/*.test.ts'], exclude: MAIN_PATHS, ...slow } },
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
