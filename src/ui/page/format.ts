const DAY = new Intl.DateTimeFormat('en', { month: 'short', day: 'numeric' });
const MONTH = new Intl.DateTimeFormat('en', { month: 'short', year: 'numeric' });
const FULL_DAY = new Intl.DateTimeFormat('en', { dateStyle: 'medium' });
const DAY_AND_TIME = new Intl.DateTimeFormat('en', {
  dateStyle: 'medium',
  timeStyle: 'short',
  hourCycle: 'h23',
});

export const fullDay = (time: string) => FULL_DAY.format(new Date(time));
export const dayAndTime = (time: string) => DAY_AND_TIME.format(new Date(time));
export const amount = (count: number) => count.toLocaleString('en');

/** `day` has no zone, and is shown as it is. */
export function barLabel(day: string, unit: string): string {
  return (unit === 'month' ? MONTH : DAY).format(new Date(`${day}T12:00`));
}
