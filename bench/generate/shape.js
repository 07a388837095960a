// The proportions of the 87 real sessions that docs/measurements.md credits. Change them only for
// a new measurement of real sessions. A list is the 10th, 50th, 90th and 99th percentile.

export const TURNS = [1, 5, 18, 35];
export const CALLS_PER_TURN = [0, 3, 27, 94];
export const FILES_EDITED = [1, 3, 11, 15];

/** Calls, counted over all of the sessions. */
export const TOOLS = {
  Bash: 2277,
  Read: 1716,
  Edit: 1461,
  Grep: 968,
  Task: 103,
  Write: 82,
  Todo: 428,
};
export const CALLS_PER_SUBAGENT = 15;
export const FAILED_COMMANDS = 0.1;

/** Per tool call. A turn's closing reply comes on top. */
export const THINKING_RATE = 0.57;
export const REMARK_RATE = 0.4;
export const PROGRESS_RATE = 0.09;

/** In characters. */
export const PROMPT = [15, 86, 437, 4827];
export const REPLY = [38, 96, 700, 2235];
export const SKILL_BODY = { rate: 0.36, size: [100, 600, 5000, 12_000] };
export const TOOL_OUTPUT = [40, 473, 5153, 35_247];

/** In lines: those of an edit's patch, and of a new file. */
export const REMOVED = [0, 1, 7, 59];
export const ADDED = [1, 2, 23, 198];
export const CONTEXT = [6, 6, 15, 38];
export const WRITTEN = [10, 146, 439, 1249];

// The sessions were reduced before they could be measured, so these two are estimates. Neither is
// ever stored. They are checked against the sessions' original size: 1.5 MB on average.
export const THINKING = [80, 300, 1500, 6000];
export const FILE_LINES = [120, 600, 1800, 3500];
