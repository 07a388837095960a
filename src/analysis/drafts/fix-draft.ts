import { oneLine } from '../../base/text.js';
import { movesWork } from '../../shell/git-effects.js';
import { checkKinds } from '../../shell/kinds/classify.js';
import { parseCommand } from '../../shell/parse.js';
import { addressesReader, causeOf, type ErrorCause } from '../loops/error-causes.js';
import type { FailureLoop, Fix } from '../loops/failure-loops.js';
import { accountsFor, dodges, readsAsPass } from '../loops/remedies.js';
import { signatureOf } from '../loops/signature.js';
import type { Draft } from './draft.js';

const QUOTED_ERROR = 120;
/** After more steps than this, nobody can tell which of them helped. */
const MOST_STEPS = 2;
const SETTINGS_FILE =
  /(?:^|\/)(?:\.[^/]+|[^/]*\.(?:json|ya?ml|toml|ini|cfg|conf|lock|mod|properties|gradle|config\.\w+)|requirements[^/]*\.txt|(?:Make|Docker|Gem)file)$/;
const SETS_VARIABLE = /^(?:env |export )?\w+=/;

/** A draft, if a teammate who meets the same error could do the same. */
export function fixDraft(loop: FailureLoop): Draft | undefined {
  const { error = '', fix } = loop;
  const signature = signatureOf(error);
  if (!fix?.cured || signature === undefined || addressesReader(error)) return undefined;
  if (readsAsPass(error) || dodges(fix.cured, fix.command)) return undefined;
  if (!fix.steps.every(({ command }) => accountsFor(command, error))) return undefined;
  if (fix.variant !== undefined && !doesTheSame(fix.cured, fix.variant)) return undefined;
  const cause = causeOf(error);
  const remedy = remedyOf(fix, cause);
  if (remedy === undefined) return undefined;
  return {
    origin: 'fix',
    text: `When \`${fix.cured}\` fails with "${oneLine(error, QUOTED_ERROR)}", ${remedy}.`,
    category: cause === 'setup' ? 'environment' : 'workflow',
    events: [loop.event, ...fix.steps.map(({ event }) => event), fix.event],
    at: fix.at,
    signature,
  };
}

function remedyOf({ variant, steps, edits }: Fix, cause: ErrorCause | undefined) {
  const commands = [variant ?? '', ...steps.map(({ command }) => command)];
  if (steps.length > MOST_STEPS || commands.some(movesWork)) return undefined;
  if (cause === 'code' && variant !== undefined && !SETS_VARIABLE.test(variant)) return undefined;
  // Changing the source until a command passes is ordinary work.
  const changesSettings = cause === 'setup' && edits.every((path) => SETTINGS_FILE.test(path));
  if (edits.length > (changesSettings ? MOST_STEPS : 0)) return undefined;

  const preparations = [
    ...edits.map((path) => `change \`${oneLine(path, QUOTED_ERROR)}\``),
    ...steps.map(({ command }) => `run \`${command}\``),
  ].join(' and ');
  if (variant === undefined) return preparations === '' ? undefined : `${preparations} first`;
  return preparations === ''
    ? `run \`${variant}\` instead`
    : `${preparations}, and then \`${variant}\``;
}

/** A build that passes is no other way to test, and a long command serves only its own occasion. */
function doesTheSame(failed: string, variant: string): boolean {
  const checksOf = (command: string) => parseCommand(command).flatMap((each) => checkKinds(each));
  const checks = checksOf(variant);
  return variant.length <= QUOTED_ERROR && checksOf(failed).every((kind) => checks.includes(kind));
}
