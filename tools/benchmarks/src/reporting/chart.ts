// A line chart as SVG.

export interface LineChart {
  readonly title: string;
  readonly xLabel: string;
  readonly yLabel: string;
  readonly xs: readonly number[];
  readonly series: readonly { readonly name: string; readonly ys: readonly number[] }[];
}

const SIZE = { width: 640, height: 380 };
const PLOT = { left: 64, right: 520, top: 48, bottom: 324 };
/** Indexed from the last series, so that a method has the same style in charts that omit the first series. */
const STYLES = [
  { color: '#d55e00', dashes: 'none' },
  { color: '#0072b2', dashes: '7 5' },
  { color: '#8a8a8a', dashes: 'none' },
];

function drawText(
  x: number,
  y: number,
  content: string | number,
  attributes = 'text-anchor="middle"',
): string {
  return `<text x="${x}" y="${y}" ${attributes}>${content}</text>`;
}

export function drawLineChart({ title, xLabel, yLabel, xs, series }: LineChart): string {
  const allYs = series.flatMap(({ ys }) => ys);
  const step = Math.max(...allYs) - Math.min(...allYs) > 10 ? 5 : 1;
  const [low, high] = [
    Math.floor(Math.min(...allYs) / step) * step,
    (Math.floor(Math.max(...allYs) / step) + 1) * step,
  ];
  const toX = (x: number): number =>
    Math.round(PLOT.left + ((x - xs[0]) / (xs[xs.length - 1] - xs[0])) * (PLOT.right - PLOT.left));
  const toY = (y: number): number =>
    Math.round(PLOT.bottom - ((y - low) / (high - low)) * (PLOT.bottom - PLOT.top));
  const ticks = Array.from({ length: (high - low) / step + 1 }, (_, i) => low + i * step);
  const lines = series.flatMap(({ name, ys }, i) => {
    const { color, dashes } = STYLES[series.length - 1 - i];
    const stroke = `fill="none" stroke="${color}" stroke-width="2" stroke-dasharray="${dashes}"`;
    const legendY = PLOT.top + 22 * (series.length - 1 - i);
    return [
      `<polyline points="${xs.map((x, j) => `${toX(x)},${toY(ys[j])}`).join(' ')}" ${stroke}/>`,
      ...xs.map((x, j) => `<circle cx="${toX(x)}" cy="${toY(ys[j])}" r="3" fill="${color}"/>`),
      `<path d="M${PLOT.right + 14} ${legendY}h22" ${stroke}/>`,
      drawText(PLOT.right + 42, legendY + 4, name, ''),
    ];
  });
  const [middleX, middleY] = [(PLOT.left + PLOT.right) / 2, (PLOT.top + PLOT.bottom) / 2];
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" width="${SIZE.width}" height="${SIZE.height}" font-family="sans-serif" font-size="13">`,
    '<rect width="100%" height="100%" fill="white"/>',
    drawText(SIZE.width / 2, 24, title, 'text-anchor="middle" font-size="15"'),
    ...ticks.map(
      (y) =>
        `<path d="M${PLOT.left} ${toY(y)}H${PLOT.right}" stroke="#ddd"/>${drawText(PLOT.left - 10, toY(y) + 4, y, 'text-anchor="end"')}`,
    ),
    ...xs.map((x) => drawText(toX(x), PLOT.bottom + 20, x)),
    drawText(middleX, SIZE.height - 12, xLabel),
    drawText(0, 0, yLabel, `text-anchor="middle" transform="translate(20 ${middleY}) rotate(-90)"`),
    ...lines,
    '</svg>\n',
  ].join('\n');
}
