import { asString } from '../../base/json.js';
import { wordSet } from '../../base/text.js';

/** There are over a hundred types of record, named like `session.info`. These families hold no work. */
const FAMILIES = wordSet(
  `assistant auto_mode_switch capabilities command commands elicitation exit_plan_mode external_tool
   hook mcp mcp_app model pending_messages permission sampling session session_limits_exhausted skill
   subagent system tool_search ui user_input workflow`,
);
const OTHERS =
  /^(abort|user\.message|tool\.(user_requested|execution_(start|progress|partial_result|complete)))$/;

export function isKnownType(given: unknown): boolean {
  const type = asString(given) ?? '';
  const [family = ''] = type.split('.', 1);
  return FAMILIES.has(family) || OTHERS.test(type);
}
