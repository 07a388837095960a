import {
  BarController,
  BarElement,
  CategoryScale,
  Chart,
  Legend,
  LinearScale,
  Tooltip,
} from 'chart.js';
import { useContext, useEffect, useRef } from 'preact/hooks';
import type { Series } from '../../insight/report/data.js';
import { ThemeContext } from './contexts.js';

Chart.register(BarController, BarElement, CategoryScale, LinearScale, Legend, Tooltip);

interface Props {
  title: string;
  labels: string[];
  series: Series[];
  format: (value: number) => string;
  /** Its values are counts, so its axis has no fractions. */
  isWhole?: boolean;
  /** The top of its axis. */
  most?: number;
}

/** Stacked bars, with their figures in a table for those who do not see or point. */
export function BarChart(props: Props) {
  const { title, labels, series, format } = props;
  const canvas = useRef<HTMLCanvasElement>(null);
  const theme = useContext(ThemeContext);
  useEffect(() => {
    const chart = canvas.current && draw(canvas.current, props);
    return () => chart?.destroy();
  }, [props, theme]);

  const rows = labels
    .map((label, bar) => ({ label, values: series.map(({ values }) => values[bar] ?? 0) }))
    .filter(({ values }) => values.some((value) => value > 0));
  return (
    <>
      <div class="chart">
        <canvas ref={canvas} role="img" aria-label={`${title}. The figures follow.`} />
      </div>
      <details class="figures">
        <summary>Figures</summary>
        <table>
          <thead>
            <tr>
              <th scope="col">From</th>
              {series.map(({ name }) => (
                <th key={name} scope="col">
                  {name}
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {rows.map(({ label, values }, position) => (
              <tr key={position}>
                <th scope="row">{label}</th>
                {values.map((value, column) => (
                  <td key={column}>{format(value)}</td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </details>
    </>
  );
}

function draw(canvas: HTMLCanvasElement, { labels, series, format, isWhole, most }: Props) {
  const style = getComputedStyle(canvas);
  const colour = (name: string) => style.getPropertyValue(`--${name}`);
  Chart.defaults.color = colour('quiet');
  Chart.defaults.font.family = style.fontFamily;
  const datasets = series.map(({ name, values }, position) => ({
    label: name,
    data: values,
    backgroundColor: colour(name === 'other' ? 'series-other' : `series-${position}`),
    borderRadius: 2,
    maxBarThickness: 36,
  }));
  return new Chart(canvas, {
    type: 'bar',
    data: { labels, datasets },
    options: {
      animation: false,
      maintainAspectRatio: false,
      interaction: { mode: 'index', intersect: false },
      scales: {
        x: {
          stacked: true,
          grid: { display: false },
          ticks: { maxRotation: 0, autoSkipPadding: 24 },
        },
        y: {
          stacked: true,
          max: most,
          border: { display: false },
          grid: { color: colour('line') },
          ticks: {
            maxTicksLimit: 6,
            precision: isWhole ? 0 : 2,
            callback: (value) => format(Number(value)).replace(/\.00$/, ''),
          },
        },
      },
      plugins: {
        legend: {
          display: isWhole === true,
          position: 'bottom',
          labels: { boxWidth: 10, boxHeight: 10 },
        },
        tooltip: {
          filter: ({ raw }) => raw !== 0,
          callbacks: {
            label: ({ dataset, raw }) => `${dataset.label ?? ''}: ${format(Number(raw))}`,
          },
        },
      },
    },
  });
}
