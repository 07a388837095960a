import { PROGRAM } from '../../agents/hook-setup.js';
import { gitVersion } from '../../git/version.js';
import { checkedConfig } from '../../install/checked-config.js';
import { captureOff, programMissing } from '../../install/obstacles.js';
import { fail, ok, warn, type Check } from '../runner.js';

const OLDEST_GIT = '2.39';

export const gitCheck: Check = {
  name: 'git',
  async run({ repository }) {
    const version = await gitVersion(repository.directory);
    const isTooOld = version.localeCompare(OLDEST_GIT, 'en', { numeric: true }) < 0;
    if (!isTooOld) return [ok(`git ${version}.`)];
    return [fail(`git ${version} is too old.`, `Install git ${OLDEST_GIT} or newer.`)];
  },
};

export const programCheck: Check = {
  name: 'program',
  run() {
    const missing = programMissing();
    return [missing ? fail(missing.message, missing.fix) : ok(`${PROGRAM} is on PATH.`)];
  },
};

export const captureCheck: Check = {
  name: 'capture',
  run() {
    const off = captureOff();
    return [off ? warn(off.message, off.fix) : ok('Capture is on.')];
  },
};

export const configCheck: Check = {
  name: 'config',
  async run({ repository }) {
    const config = await checkedConfig(repository);
    if (config.warnings.length === 0) return [ok(`Valid, with capture: ${config.capture}.`)];
    return config.warnings.map((warning) => warn(warning, 'Check its spelling, or upgrade.'));
  },
};
