import { Option } from 'clipanion';

/** For the commands that can call a model. `--agent` filters sessions. */
export const viaOption = () =>
  Option.String('--via', {
    description: 'The agent CLI to ask: claude, gemini or opencode; by default the first installed',
  });
