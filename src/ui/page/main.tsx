/** What runs in the reader's browser. All text is set as text; nothing here writes HTML. */
import { render } from 'preact';
import type { TeamReport } from '../../insight/report/data.js';
import type { ReviewReport } from '../../review/page.js';
import { Frame } from './frame.js';
import { ReviewPage } from './review-page.js';
import { TeamPage } from './team-page.js';

const data = JSON.parse(document.getElementById('data')?.textContent ?? '') as
  TeamReport | ReviewReport;

render(
  <Frame data={data}>
    {data.kind === 'review' ? <ReviewPage data={data} /> : <TeamPage data={data} />}
  </Frame>,
  document.getElementById('page') ?? document.body,
);
