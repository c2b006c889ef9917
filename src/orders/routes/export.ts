import { Readable } from 'node:stream';
import type { FastifyReply } from 'fastify';
import Type from 'typebox';
import type { Admission } from '../../admission/admission.ts';
import { Choice, Strict } from '../../contract/schema.ts';
import { SeriesId } from '../../contract/series.ts';
import type { Clock } from '../../platform/clock.ts';
import type { Api } from '../../platform/http/api.ts';
import type { Catalog } from '../../sales/catalog.ts';
import { findSaleOrDraft, SaleParams } from '../../sales/find-sale.ts';
import { noteChanges } from '../../staff/action-log.ts';
import { orderFile } from '../export.ts';
import { FilterQuery, filterOf } from '../find-orders.ts';
import type { OrderQueries } from '../queries.ts';
import { salesWithOrders } from './search.ts';

const PAUSE_UNDER_PRESSURE_MS = 250;

export const ForExcel = Type.Optional(
  Choice(['true', 'false'], 'Writes an id such as 007 as ="007", so that Excel keeps it.'),
);

export interface ExportParts {
  catalog: Catalog;
  admission: Admission;
  nextReplica(): OrderQueries;
  clock: Clock;
}

/** Sends a file of buyers' data. It gives way to a sale, and is logged. */
export function sendCsv(
  { admission, clock }: Pick<ExportParts, 'admission' | 'clock'>,
  reply: FastifyReply,
  name: string,
  pages: AsyncIterable<string>,
) {
  async function* paced() {
    for await (const page of pages) {
      yield page;
      if (await admission.isEssentialOnly()) await clock.sleep(PAUSE_UNDER_PRESSURE_MS);
    }
  }
  noteChanges(reply.request, []);
  return reply
    .type('text/csv; charset=utf-8')
    .header('content-disposition', `attachment; filename="${name}.csv"`)
    .send(Readable.from(paced(), { objectMode: false }));
}

export function exportRoutes(api: Api, parts: ExportParts): void {
  const { catalog, nextReplica } = parts;
  const schema = { 'x-role': 'support' as const, querystring: Strict({ ...FilterQuery.properties, excel: ForExcel }) };

  api.get(
    '/v1/admin/sales/:sale/orders.csv',
    { schema: { ...schema, summary: "A sale's orders, as CSV in UTF-8.", params: SaleParams } },
    async ({ params, query }, reply) => {
      const sale = await findSaleOrDraft(catalog, params.sale);
      return sendCsv(
        parts,
        reply,
        `${sale.id}-orders`,
        orderFile(nextReplica(), [sale], filterOf(query), query.excel === 'true'),
      );
    },
  );

  api.get(
    '/v1/admin/orders.csv',
    {
      schema: {
        ...schema,
        summary: 'The orders of all sales, as CSV in UTF-8.',
        querystring: Strict({ ...schema.querystring.properties, series: Type.Optional(SeriesId) }),
      },
    },
    async ({ query }, reply) => {
      const queries = nextReplica();
      const sales = [];
      for (const id of await salesWithOrders(queries, query.series)) sales.push(await findSaleOrDraft(catalog, id));
      return sendCsv(parts, reply, 'orders', orderFile(queries, sales, filterOf(query), query.excel === 'true'));
    },
  );
}
