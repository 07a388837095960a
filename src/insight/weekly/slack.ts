import { BackstoryError } from '../../base/errors.js';
import { httpFetch, whyFetchFailed } from '../../base/http.js';
import { oneLine } from '../../base/text.js';
import { SLACK_VARIABLE, slackWebhook } from '../../config/environment.js';

const DEADLINE_MS = 15_000;
/** Slack refuses a longer section. */
const LONGEST_SECTION = 3000;
const LONGEST_REASON = 100;

/** The URL is a secret, so no message holds it. */
export function requireWebhook(): string {
  const url = slackWebhook()?.trim();
  if (url !== undefined && /^https?:\/\//.test(url) && URL.canParse(url)) return url;
  throw new BackstoryError(
    url === undefined ? 'No Slack webhook is set.' : 'The Slack webhook is not an http(s) URL.',
    `Put the URL of an incoming webhook in ${SLACK_VARIABLE}.`,
  );
}

/** The sections go as plain text, in which Slack looks for no mention or markup. */
export async function postToSlack(
  webhook: string,
  title: string,
  sections: readonly string[],
): Promise<void> {
  const blocks = sections.map((text) => ({
    type: 'section',
    text: { type: 'plain_text', text: text.slice(0, LONGEST_SECTION), emoji: false },
  }));
  const response = await httpFetch(webhook, {
    method: 'POST',
    headers: { 'content-type': 'application/json' },
    body: JSON.stringify({ text: title, blocks }),
    redirect: 'manual',
    signal: AbortSignal.timeout(DEADLINE_MS),
  }).catch((error: unknown) => {
    throw new BackstoryError(
      `Slack could not be reached: ${whyFetchFailed(error).replaceAll(webhook, 'the webhook')}.`,
      `Check your network, and ${SLACK_VARIABLE}.`,
    );
  });
  if (response.ok) return;
  const reason = oneLine(await response.text(), LONGEST_REASON);
  throw new BackstoryError(
    `Slack refused the report: ${response.status} ${reason}`,
    `Check ${SLACK_VARIABLE}.`,
  );
}
