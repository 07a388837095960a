import type { ComponentChildren } from 'preact';
import { useEffect, useMemo, useState } from 'preact/hooks';
import { listed } from '../../base/text.js';
import { PAGE_NAMES, type PageData } from '../page-data.js';
import { AddressContext, useAddress } from './address.js';
import { SessionsContext, ThemeContext, type Theme } from './contexts.js';
import { dayAndTime } from './format.js';
import { OpenSession } from './open-session.js';
import { Jump } from './parts.js';
import { SESSIONS } from './sessions.js';

const PREFERS_DARK = matchMedia('(prefers-color-scheme: dark)');

/** What every page has: its heading, its theme, and the timeline that its address names. */
export function Frame({ data, children }: { data: PageData; children: ComponentChildren }) {
  const { kind, projects, createdAt, sessions } = data;
  const [theme, setTheme] = useTheme();
  const address = useAddress();
  const otherTheme = theme === 'dark' ? 'light' : 'dark';
  const byId = useMemo(() => new Map(sessions.map((each) => [each.id, each])), [sessions]);
  const subject = subjectOf(data);
  const project = kind !== 'team' && projects[0] ? ` in ${projects[0]}` : '';
  const listsSessions = kind !== 'session' && sessions.length > 0;
  document.title = `${subject}: ${PAGE_NAMES[kind]}`;

  return (
    <ThemeContext.Provider value={theme}>
      <SessionsContext.Provider value={byId}>
        <AddressContext.Provider value={address}>
          <header>
            {listsSessions && (
              <Jump to={SESSIONS} isSkip>
                Skip to the search
              </Jump>
            )}
            <div>
              <p class="quiet">
                {PAGE_NAMES[kind]}
                {project}, {dayAndTime(createdAt)}
              </p>
              <h1 class={kind === 'session' ? 'sentence' : undefined}>{subject}</h1>
            </div>
            <button onClick={() => setTheme(otherTheme)}>Use {otherTheme} theme</button>
          </header>
          <main>{children}</main>
          {kind !== 'session' && <OpenSession sessions={sessions} />}
        </AddressContext.Provider>
      </SessionsContext.Provider>
    </ThemeContext.Provider>
  );
}

function subjectOf(data: PageData): string {
  if (data.kind === 'team') return listed(data.projects, 3);
  if (data.kind === 'review') return `${data.branch} into ${data.baseBranch}`;
  return data.sessions.map(({ intent, id }) => intent || id).join();
}

function useTheme() {
  const systemTheme = (): Theme => (PREFERS_DARK.matches ? 'dark' : 'light');
  const [theme, setTheme] = useState(systemTheme);
  useEffect(() => PREFERS_DARK.addEventListener('change', () => setTheme(systemTheme())), []);
  // Before the charts are drawn, since they read their colours from the page.
  document.documentElement.dataset.theme = theme;
  return [theme, setTheme] as const;
}
