import { renderToString } from 'preact-render-to-string';
import type { SaleReport } from '../../src/contract/report.ts';
import { bestLanguage, DEFAULT_LANGUAGE } from '../shared/languages.ts';
import style from './console.css?inline';
import { Report } from './report.tsx';
import { Words, wordsOf } from './words.ts';

/** Writes a report as one page that needs nothing else. */
export function writeReport(report: SaleReport, asked: string): string {
  const language = bestLanguage([asked]) ?? DEFAULT_LANGUAGE;
  const t = wordsOf(language);
  const { name, opensAt, closesAt, timeZone = 'UTC' } = report.sale;
  const moment = (time: string) =>
    new Date(time).toLocaleString(t.locale, { dateStyle: 'medium', timeStyle: 'long', timeZone });
  const page = (
    <html lang={language}>
      <head>
        <meta charset="utf-8" />
        <meta name="viewport" content="width=device-width, initial-scale=1" />
        <meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'" />
        <title>{`${t.tabs.report}: ${name}`}</title>
        <style dangerouslySetInnerHTML={{ __html: style }} />
      </head>
      <body>
        <main>
          <h1>{name}</h1>
          <p class="fine">
            {moment(opensAt)} – {moment(closesAt)} · {t.report.asOf} {moment(report.madeAt)}
          </p>
          <Words.Provider value={t}>
            <Report report={report} />
          </Words.Provider>
        </main>
      </body>
    </html>
  );
  return `<!doctype html>${renderToString(page)}`;
}
