import type { SessionReport, TeamReport } from '../insight/report/data.js';
import type { ReviewReport } from '../review/page.js';

export type PageData = TeamReport | ReviewReport | SessionReport;

export const PAGE_NAMES: Record<PageData['kind'], string> = {
  team: 'Backstory report',
  review: 'Backstory review',
  session: 'Backstory session',
};
