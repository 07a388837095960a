/** What a rollout may hold that tells of no work, or of work that another record tells of too. */
import { asString } from '../../base/json.js';
import { wordSet } from '../../base/text.js';

const RECORDS =
  /^(session_meta|world_state|security_risk_score|retained_context|inter_agent_communication\w*)$/;

const MODEL_ITEMS = wordSet(
  `additional_tools agent_message compaction compaction_summary compaction_trigger configuration_update
   context_compaction ghost_snapshot image_generation_call message reasoning tool_search_call
   tool_search_output web_search_call`,
);

const EVENTS = wordSet(
  `agent_reasoning agent_reasoning_raw_content agent_reasoning_section_break background_event
   context_compacted deprecation_notice dynamic_tool_call_request dynamic_tool_call_response
   entered_review_mode error exited_review_mode guardian_assessment guardian_warning hook_completed
   hook_started image_generation_end item_started mcp_tool_call_end model_reroute plan_update
   session_configured stream_error sub_agent_activity thread_goal_updated thread_name_updated
   thread_settings_applied turn_diff undo_completed view_image_tool_call warning
   web_search_end

   CollabAgentToolCall ContextCompaction DynamicToolCall EnteredReviewMode ExitedReviewMode Extension
   FunctionCallOutput HookPrompt ImageGeneration ImageView Reasoning Sleep SubAgentActivity`,
);
const PROGRESS_EVENTS = /^collab_|_(begin|delta)$/;

export function isIdleRecord(type: unknown): boolean {
  return RECORDS.test(asString(type) ?? '');
}

export function isIdleModelItem(type: unknown): boolean {
  return MODEL_ITEMS.has(asString(type) ?? '');
}

/** Of an event, or of the item in one. */
export function isIdleEvent(type: unknown): boolean {
  const name = asString(type) ?? '';
  return EVENTS.has(name) || PROGRESS_EVENTS.test(name);
}
