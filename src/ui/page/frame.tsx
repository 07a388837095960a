import { createContext, type ComponentChildren } from 'preact';
import { useEffect, useMemo, useState } from 'preact/hooks';
import { listed } from '../../base/text.js';
import type { ReportSession, TeamReport } from '../../insight/report/data.js';
import type { ReviewReport } from '../../review/page.js';
import { dayAndTime } from './format.js';
import { OpenSession } from './timeline.js';

type Theme = 'light' | 'dark';

export const ThemeContext = createContext<Theme>('light');
/** By id. */
export const SessionsContext = createContext<ReadonlyMap<string, ReportSession>>(new Map());

const PREFERS_DARK = matchMedia('(prefers-color-scheme: dark)');

/** What every page has: its heading, its theme, and the timeline that its address names. */
export function Frame(props: { data: TeamReport | ReviewReport; children: ComponentChildren }) {
  const { kind, projects, createdAt, sessions } = props.data;
  const [theme, setTheme] = useTheme();
  const otherTheme = theme === 'dark' ? 'light' : 'dark';
  const byId = useMemo(() => new Map(sessions.map((each) => [each.id, each])), [sessions]);
  const name = listed(projects, 3);
  const what = kind === 'review' ? 'Backstory review' : 'Backstory report';
  document.title = `${name}: ${what}`;

  return (
    <ThemeContext.Provider value={theme}>
      <SessionsContext.Provider value={byId}>
        <header>
          <div>
            <p class="quiet">
              {what}, {dayAndTime(createdAt)}
            </p>
            <h1>{name}</h1>
          </div>
          <button onClick={() => setTheme(otherTheme)}>Use {otherTheme} theme</button>
        </header>
        <main>{props.children}</main>
        <OpenSession sessions={byId} />
      </SessionsContext.Provider>
    </ThemeContext.Provider>
  );
}

function useTheme() {
  const systemTheme = (): Theme => (PREFERS_DARK.matches ? 'dark' : 'light');
  const [theme, setTheme] = useState(systemTheme);
  useEffect(() => PREFERS_DARK.addEventListener('change', () => setTheme(systemTheme())), []);
  // Before the charts are drawn, since they read their colours from the page.
  document.documentElement.dataset.theme = theme;
  return [theme, setTheme] as const;
}
