import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { AgentAdapter } from '../agents/adapter.js';
import type { Checkout } from '../agents/hook-setup.js';
import { adapterNamed, ADAPTERS } from '../agents/registry.js';
import { findProgram } from '../base/programs.js';

export function detectAgents({ workTree }: Checkout): AgentAdapter[] {
  return ADAPTERS.filter((adapter) => {
    if (adapter.setup.importOnly) return false;
    const { program, inCheckout } = adapter.setup.signs;
    const paths = [adapter.home(), ...inCheckout.map((name) => join(workTree, name))];
    return paths.some((path) => existsSync(path)) || findProgram(program) !== undefined;
  });
}

export function agentsNamed(names: readonly string[]): AgentAdapter[] {
  return [...new Set(names)].map(adapterNamed);
}
