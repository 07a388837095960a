/** Adds a test's settings to a file in the agent's home, which may already hold Backstory's. */
export function addSettings(repo, name, settings) {
  const home = repo.at(repo.env.HOME ?? repo.world.home);
  const earlier = home.exists(name) ? JSON.parse(home.read(name)) : {};
  home.write({ [name]: JSON.stringify({ ...earlier, ...settings }) });
}
