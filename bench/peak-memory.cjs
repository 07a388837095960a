// Loaded before a measured program. Reports its peak resident memory, in KiB.
process.on('exit', () => {
  process.stderr.write(`\npeak-memory ${process.resourceUsage().maxRSS}\n`);
});
