/** What runs in the reader's browser. All text is set as text; nothing here writes HTML. */
import { render } from 'preact';
import type { PageData } from '../page-data.js';
import { Frame } from './frame.js';
import { ReviewPage } from './review-page.js';
import { SessionPage } from './session-page.js';
import { TeamPage } from './team-page.js';

const data = JSON.parse(document.getElementById('data')?.textContent ?? '') as PageData;

render(
  <Frame data={data}>
    {data.kind === 'team' && <TeamPage data={data} />}
    {data.kind === 'review' && <ReviewPage data={data} />}
    {data.kind === 'session' && <SessionPage data={data} />}
  </Frame>,
  document.getElementById('page') ?? document.body,
);
