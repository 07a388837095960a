// Runs a command while a file is open, as an editor or a virus scanner has it, and lets go of the
// file once the command has been trying to replace it for a moment.
const { spawn } = require('node:child_process');
const { closeSync, openSync, readdirSync } = require('node:fs');
const { dirname } = require('node:path');

const [file, ...command] = process.argv.slice(2);
const descriptor = openSync(file, 'r');
const watch = setInterval(() => {
  if (!readdirSync(dirname(file)).some((name) => name.endsWith('.tmp'))) return;
  clearInterval(watch);
  setTimeout(() => closeSync(descriptor), 100);
}, 10);
spawn(command.join(' '), { shell: true, stdio: 'inherit' }).on('exit', process.exit);
