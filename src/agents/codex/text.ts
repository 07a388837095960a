import { asArray, asObject, asString } from '../../base/json.js';

const MACHINE_OPENING =
  /^(<(environment_context|user_instructions|hook_prompt|turn_aborted|user_shell_command|user_action|subagent_notification|skill)[ >]|# AGENTS\.md instructions)/;
/** The editor extension and the desktop app put open files and selections in front of the request. */
const EDITOR_CONTEXT =
  /^# (Context from my IDE setup|Files mentioned by the user):.*\n## My request for Codex:/s;

/** Empty when no person typed any of it. */
export function typedText(raw: string): string {
  const text = raw.trim().replace(EDITOR_CONTEXT, '').trim();
  return MACHINE_OPENING.test(text) ? '' : text;
}

/** Content is a string, or a list of parts of which some are images. */
export function textOf(content: unknown): string {
  if (typeof content === 'string') return content;
  return asArray(content)
    .flatMap((part) => asString(asObject(part).text) ?? [])
    .join('\n');
}
