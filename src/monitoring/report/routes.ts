import { pathToFileURL } from 'node:url';
import { Type } from 'typebox';
import { SaleReport } from '../../contract/report.ts';
import { Line, Strict } from '../../contract/schema.ts';
import type { Api } from '../../platform/http/api.ts';
import { webFile } from '../../platform/http/web-page.ts';
import type { Catalog } from '../../sales/catalog.ts';
import { findSaleOrDraft, SaleParams } from '../../sales/find-sale.ts';
import type { ReportParts } from './report.ts';
import { reportOn } from './report.ts';

/** This module is built from web/console/report-file.tsx. */
const loadWriter = (): Promise<{ writeReport(report: SaleReport, language: string): string }> =>
  import(pathToFileURL(webFile('console', 'report-file.js')).href);

export function reportRoutes(api: Api, parts: ReportParts & { catalog: Catalog }): void {
  const report = async (saleId: string) => reportOn(await findSaleOrDraft(parts.catalog, saleId), parts);

  api.get(
    '/v1/admin/sales/:sale/report',
    {
      schema: {
        'x-role': 'viewer',
        summary: 'How a sale went. It reads every order, and holds no personal data.',
        params: SaleParams,
        response: { 200: SaleReport },
      },
    },
    ({ params }) => report(params.sale),
  );

  api.get(
    '/v1/admin/sales/:sale/report.html',
    {
      schema: {
        'x-role': 'viewer',
        summary: 'The same as one file, with no script and nothing to fetch.',
        params: SaleParams,
        querystring: Strict({ lang: Type.Optional(Line(35, 'A language, such as en or zh.')) }),
      },
    },
    async ({ params, query }, reply) => {
      const made = await report(params.sale);
      return reply
        .type('text/html; charset=utf-8')
        .header('content-disposition', `attachment; filename="${made.sale.id}-report.html"`)
        .send((await loadWriter()).writeReport(made, query.lang ?? ''));
    },
  );
}
