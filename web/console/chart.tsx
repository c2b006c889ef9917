import { useEffect, useRef } from 'preact/hooks';
import Plot from 'uplot';
import { Card } from './parts.tsx';

const MAX_POINTS = 300;
const HEIGHT = 190;
const COLOURS = ['#4c74e6', '#e0512b', '#d79a12', '#1f9d5b'];
const AXIS = { stroke: '#85868f', grid: { stroke: '#85868f26', width: 1 }, ticks: { show: false } };

/** Adds `values` as a point whenever `tick` changes. */
export function Chart({
  title,
  values,
  tick,
}: {
  title: string;
  values: Record<string, number | null>;
  tick: unknown;
}) {
  const box = useRef<HTMLDivElement>(null);
  const plot = useRef<Plot>(null);
  const labels = Object.keys(values);
  const columns = useRef<(number | null)[][]>([[], ...labels.map(() => [])]);

  useEffect(() => {
    const element = box.current as HTMLDivElement;
    const clockTimes = (_plot: Plot, seconds: number[]) =>
      seconds.map((at) => new Date(at * 1000).toTimeString().slice(0, 8));
    const options: Plot.Options = {
      width: element.clientWidth,
      height: HEIGHT,
      legend: { show: false },
      cursor: { show: false },
      scales: {
        x: { range: (_plot, first, last) => [Math.min(first, last - 30), last] },
        y: { range: (_plot, _least, most) => [0, Math.max(5, most ?? 0) * 1.1] },
      },
      axes: [
        { ...AXIS, values: clockTimes, space: 80, size: 28 },
        { ...AXIS, size: 60 },
      ],
      series: [
        {},
        ...labels.map((_label, index) => ({
          stroke: COLOURS[index],
          width: 2,
          spanGaps: true,
          points: { show: false },
        })),
      ],
    };
    const made = new Plot(options, columns.current as Plot.AlignedData, element);
    const resizing = new ResizeObserver(() => made.setSize({ width: element.clientWidth, height: HEIGHT }));
    resizing.observe(element);
    plot.current = made;
    return () => {
      resizing.disconnect();
      made.destroy();
    };
  }, []);

  useEffect(() => {
    const point = [Date.now() / 1000, ...Object.values(values)];
    columns.current = columns.current.map((column, index) => [...column.slice(1 - MAX_POINTS), point[index] ?? null]);
    plot.current?.setData(columns.current as Plot.AlignedData);
  }, [tick]);

  return (
    <Card title={title}>
      <div ref={box} class="plot" />
      <p class="legend">
        {labels.map((label, index) => (
          <span key={label}>
            <i style={{ background: COLOURS[index] }} />
            {label} <b>{values[label]?.toLocaleString() ?? '–'}</b>
          </span>
        ))}
      </p>
    </Card>
  );
}
