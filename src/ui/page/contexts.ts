import { createContext } from 'preact';
import type { ReportSession } from '../../insight/report/data.js';

export type Theme = 'light' | 'dark';

export const ThemeContext = createContext<Theme>('light');
/** By id. */
export const SessionsContext = createContext<ReadonlyMap<string, ReportSession>>(new Map());
