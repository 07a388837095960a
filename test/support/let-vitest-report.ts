import { setTimeout as sleep } from 'node:timers/promises';
import { beforeEach } from 'vitest';

// These tests block while a command runs, and vitest fails a worker that is silent for a minute.
beforeEach(() => sleep(25));
