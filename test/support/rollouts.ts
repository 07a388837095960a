/** The lines of a rollout as Codex Desktop writes them: commands have no items. */
export function rollout(meta, ...steps) {
  const start = Date.parse(meta.timestamp ?? '2026-03-02T09:00:00Z');
  const rows = [['session_meta', { source: 'vscode', ...meta }], ...steps.flat()];
  return rows
    .map(([type, payload], second) => ({
      timestamp: new Date(start + second * 1e3),
      type,
      payload,
    }))
    .map((record) => `${JSON.stringify(record)}\n`)
    .join('');
}

export const event = (type, more) => [['event_msg', { type, ...more }]];
export const asked = (message) => event('user_message', { message });
export const answered = (message) => [
  ...event('agent_message', { message }),
  ...event('task_complete'),
];

function output(call_id, state, parts) {
  const texts = [`Script ${state}\nWall time 0.1 seconds\nOutput:\n`, ...parts];
  const printed = texts.map((text) => ({ type: 'input_text', text }));
  return ['response_item', { type: 'custom_tool_call_output', call_id, output: printed }];
}

export const script = (call_id, input, parts, { state = 'completed', items = [] } = {}) => [
  ['response_item', { type: 'custom_tool_call', name: 'exec', call_id, input }],
  ...items,
  output(call_id, state, parts),
];

export const waited = (call_id, cell_id, parts) => [
  [
    'response_item',
    { type: 'function_call', name: 'wait', call_id, arguments: JSON.stringify({ cell_id }) },
  ],
  output(call_id, 'completed', parts),
];

export const running = (cmd) => `text(await tools.exec_command(${JSON.stringify({ cmd })}))`;
export const adding = (file) =>
  `await tools.apply_patch(${JSON.stringify(`*** Begin Patch\n*** Add File: ${file}\n+added to ${file}\n*** End Patch`)})`;
