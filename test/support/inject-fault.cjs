// Preloaded into the program with NODE_OPTIONS. It counts the steps at which the program changes
// anything on disk, and has the fault that $FAULT describes strike at one of them.
const childProcess = require('node:child_process');
const fs = require('node:fs');
const { basename } = require('node:path');

const { at, fault, script, trace } = JSON.parse(process.env.FAULT);
// The programs that this one starts are left alone.
delete process.env.NODE_OPTIONS;

const FILE_CHANGES = ['writeFileSync', 'appendFileSync', 'renameSync', 'rmSync'];
const GIT_CHANGES = ['fast-import', 'update-ref', 'fetch', 'push', '--local'];
const steps = [];
const labels = [];
const die = () => process.kill(process.pid, 'SIGKILL');

/** Whether this is the step to die at. A script is run there instead, and the program goes on. */
function reach(name) {
  const step = name.replace(/\d+/g, 'N');
  // Asking again for a lock is no new step.
  if (step === steps.at(-1) && step.endsWith('.lock')) return false;
  steps.push(step);
  // Whether a cache is written depends on timing, so only a label means the same in every run.
  labels.push({ step, at: `${step} #${steps.filter((each) => each === step).length}` });
  if (at !== labels.at(-1).at && at !== steps.length - 1) return false;
  if (fault !== 'script') return true;
  childProcess.execSync(script, { stdio: 'ignore' });
  return false;
}

let isInside = false;
for (const name of FILE_CHANGES) {
  const real = fs[name];
  fs[name] = (path, ...rest) => {
    if (isInside || !String(path).includes('/.git/')) return real(path, ...rest);
    isInside = true;
    try {
      if (!reach(`${name} ${basename(path)}`)) return real(path, ...rest);
      const [content, options] = rest;
      if (name.endsWith('FileSync')) real(path, content.slice(0, content.length >> 1), options);
      return die();
    } finally {
      isInside = false;
    }
  };
}

const { spawn } = childProcess;
childProcess.spawn = (program, args, options) => {
  if (fault === 'no-background' && program === process.execPath) return spawn('true');
  const command = program === 'git' && GIT_CHANGES.find((word) => args.includes(word));
  if (!command) return spawn(program, args, options);
  if (reach(`before git ${command}`)) die();
  const child = spawn(program, args, options);
  if (reach(`during git ${command}`)) setImmediate(die);
  else if (command === 'update-ref' && reach('git holds its locks')) dieWithLocks(child);
  return child;
};

/** As in a power cut, git is killed too, once it has taken the locks of its transaction. */
function dieWithLocks(child) {
  child.stdin.end = (input) => child.stdin.write(input.replace(/commit\n$/, 'prepare\n'));
  child.stdout.on('data', (said) => {
    if (!String(said).includes('prepare: ok')) return;
    child.kill('SIGKILL');
    die();
  });
}

if (trace) process.on('exit', () => fs.writeFileSync(trace, JSON.stringify(labels)));
