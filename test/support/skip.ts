/** Skips a test that this machine cannot run. In CI, which must run them all, it fails. */
export function skipUnlessRequired({ skip }, reason) {
  if (process.env.BACKSTORY_TEST_SKIP_NOTHING) throw new Error(`Cannot skip: ${reason}`);
  skip(reason);
}
