import { escapeHtml } from '../platform/http/web-page.ts';
import { conclusionOf, figuresOf, type Report } from './report.ts';

const WIDTH = 720;
const HEIGHT = 160;
const STYLE = `body{font:15px/1.5 system-ui,sans-serif;max-width:820px;margin:2rem auto;padding:0 1rem;color:#15161c}
th,td{text-align:left;vertical-align:top;padding:.3rem 1rem .3rem 0}th{white-space:nowrap}svg{width:100%;font-size:12px}
.kept{color:#14713d}.broken{color:#cf3512}`;

function chart(title: string, values: number[], colour: string): string {
  const top = Math.max(1, ...values);
  const step = WIDTH / Math.max(1, values.length);
  const bars = values.map((value, second) => {
    const height = (value / top) * HEIGHT;
    return `<rect x="${second * step}" y="${HEIGHT - height}" width="${step * 0.85}" height="${height}"><title>${second + 1} s: ${value}</title></rect>`;
  });
  return `<h2>${title}</h2><svg role="img" aria-label="${title}" viewBox="-55 -10 ${WIDTH + 65} ${HEIGHT + 35}">
<g fill="${colour}">${bars.join('')}</g><path d="M0 0V${HEIGHT}H${WIDTH}" fill="none" stroke="#999"/>
<g text-anchor="end"><text x="-6" y="8">${top}</text><text x="-6" y="${HEIGHT}">0</text><text x="${WIDTH}" y="${HEIGHT + 18}">${values.length} s</text></g></svg>`;
}

/** The report is one file, with no script and nothing to fetch. */
export function reportPage(report: Report): string {
  const { plan, seconds, verdicts } = report;
  const mark = (isKept: boolean) => (isKept ? 'kept' : 'broken');
  const promises = verdicts.map(
    ({ promise, kept, evidence }) =>
      `<tr><th>${promise}<td class="${mark(kept)}">${mark(kept)}<td>${escapeHtml(evidence)}`,
  );
  return `<!doctype html>
<html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width">
<title>Flashgate rehearsal</title><style>${STYLE}</style>
<h1 class="${mark(report.passed)}">${conclusionOf(report)}</h1>
<p>${report.sale}: ${plan.buyers} buyers over ${plan.rushSeconds} seconds, ${plan.stock} units, entry by ${plan.entry}, seed ${plan.seed}.
<table>${promises.join('')}</table>
<h2>Figures</h2>
<table>${figuresOf(report)
    .map(([name, figure]) => `<tr><th>${name}<td>${escapeHtml(figure)}`)
    .join('')}</table>
${chart(
  'Requests a second',
  seconds.map(({ requests }) => requests),
  '#4666d1',
)}
${chart(
  'Refusals a second',
  seconds.map(({ refusals }) => refusals),
  '#cf3512',
)}
${chart(
  'Orders stored a second',
  seconds.map(({ orders }) => orders),
  '#14713d',
)}
</html>
`;
}
