export interface TestSelection {
  targets: string[];
}
export interface TestRun extends TestSelection {
  at: string;
  passed: boolean;
}

export function testSelection(command: string): TestSelection {
  return { targets: [command.slice(0, 300)] };
}

export function testsPassed(runs: readonly TestRun[]): boolean | null {
  return runs.toSorted((a, b) => Date.parse(a.at) - Date.parse(b.at)).at(-1)?.passed ?? null;
}
