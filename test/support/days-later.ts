/** The repository, for programs whose clock is this many days ahead. */
export function daysLater(repo, days) {
  const now = `Real.now() + ${days} * 864e5`;
  const name = `.git/clock${days}.cjs`;
  repo.write({
    [name]: `const Real = Date;
      globalThis.Date = class extends Real {
        constructor(...given) { super(...(given.length ? given : [${now}])); }
        static now() { return ${now}; }
      };`,
  });
  return repo.withEnv({ NODE_OPTIONS: `--require "${repo.path}/${name}"` });
}
