/** A path as an agent compares it, which on `systems` is without regard to case. */
export function foldedOn(systems: readonly NodeJS.Platform[], path: string): string {
  return systems.includes(process.platform) ? path.toLowerCase() : path;
}
