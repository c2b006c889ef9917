import Type from 'typebox';
import { SaleEntry } from '../../contract/admin-views.ts';
import { MAX_SALE_DOCUMENT_BYTES, SaleDocument, SaleId, StoredSale } from '../../contract/sale-document.ts';
import { SaleEdit } from '../../contract/sale-edit.ts';
import { Choice, Line, Strict, Time } from '../../contract/schema.ts';
import { formatTime, parseTime } from '../../contract/time.ts';
import type { Clock } from '../../platform/clock.ts';
import type { Api } from '../../platform/http/api.ts';
import { noteChanges } from '../../staff/action-log.ts';
import type { Catalog } from '../catalog.ts';
import { saleChanges } from '../describe-changes.ts';
import type { SaleEditor } from '../editor.ts';
import { findSaleOrDraft, SaleParams } from '../find-sale.ts';
import type { SaleQueries } from '../queries.ts';
import { pictureOf, stateOf } from '../sale.ts';
import { viewSale } from '../views.ts';

/** A sale's picture may be an item's, so finding it reads the whole sale. */
const MAX_PICTURED = 30;

export interface SaleRouteParts {
  catalog: Catalog;
  editor: SaleEditor;
  bulkQueries: SaleQueries;
  clock: Clock;
}

export function saleRoutes(api: Api, { catalog, editor, bulkQueries, clock }: SaleRouteParts): void {
  const oneSale = { params: SaleParams, response: { 200: StoredSale } };

  api.get(
    '/v1/admin/sales',
    {
      schema: {
        'x-role': 'viewer',
        summary: 'The sales, the last to close first.',
        querystring: Strict({ archived: Type.Optional(Choice(['false', 'true'], 'Lists the archived ones instead.')) }),
        response: { 200: Type.Object({ sales: Type.Array(SaleEntry) }) },
      },
    },
    async ({ query }) => {
      const all = await bulkQueries.listSales(Number.MIN_SAFE_INTEGER, { archived: query.archived === 'true' });
      const listed = all.filter(({ isSite }) => !isSite);
      const latest = await Promise.all(listed.slice(0, MAX_PICTURED).map(({ id }) => catalog.getEvenIfDraft(id)));
      return {
        sales: listed.map((sale, index) => ({
          id: sale.id,
          name: sale.name,
          imageUrl: latest[index] && pictureOf(latest[index].sale),
          opensAt: formatTime(sale.opensAt),
          closesAt: formatTime(sale.closesAt),
          timeZone: sale.timeZone,
          state: stateOf(sale, clock.now()),
          rehearsal: sale.rehearsal ?? false,
          draft: sale.draft ?? false,
        })),
      };
    },
  );

  api.post(
    '/v1/admin/sales/:sale/copies',
    {
      schema: {
        'x-role': 'manager',
        summary: 'Make a draft with the same terms and items, at another time.',
        params: SaleParams,
        body: Strict({ id: SaleId, opensAt: Time }),
        response: { 201: StoredSale },
      },
    },
    async (request, reply) => {
      const original = await findSaleOrDraft(catalog, request.params.sale);
      const { sale } = await editor.copy(original, request.body.id, parseTime('opensAt', request.body.opensAt));
      noteChanges(request, saleChanges(undefined, viewSale(sale)));
      return reply.code(201).send(viewSale(sale));
    },
  );

  api.put(
    '/v1/admin/sales/:sale',
    {
      bodyLimit: MAX_SALE_DOCUMENT_BYTES,
      schema: {
        'x-role': 'manager',
        summary: 'Create or update a sale.',
        params: Type.Object({ sale: SaleId }),
        body: SaleDocument,
        response: { 200: StoredSale, 201: StoredSale },
      },
    },
    async (request, reply) => {
      const { sale, created, before } = await editor.apply(request.params.sale, request.body);
      noteChanges(request, saleChanges(before ? viewSale(before) : undefined, viewSale(sale)));
      return reply.code(created ? 201 : 200).send(viewSale(sale));
    },
  );

  api.patch(
    '/v1/admin/sales/:sale',
    {
      bodyLimit: MAX_SALE_DOCUMENT_BYTES,
      schema: {
        ...oneSale,
        'x-role': 'manager',
        summary: 'Change fields that nobody else has changed, and add or remove items.',
        body: SaleEdit,
      },
    },
    async (request) => {
      const { sale, before } = await editor.edit(request.params.sale, request.body);
      noteChanges(request, saleChanges(viewSale(before), viewSale(sale)));
      return viewSale(sale);
    },
  );

  api.delete(
    '/v1/admin/sales/:sale/items/:sku',
    {
      schema: {
        ...oneSale,
        'x-role': 'manager',
        summary: 'Remove an item that no order or entry names.',
        params: Type.Object({ ...SaleParams.properties, sku: Line(64) }),
      },
    },
    async (request) => {
      const { id } = await findSaleOrDraft(catalog, request.params.sale);
      const { sale, before } = await editor.edit(id, { changes: [], removedItems: [request.params.sku] });
      noteChanges(request, saleChanges(viewSale(before), viewSale(sale)));
      return viewSale(sale);
    },
  );

  api.get(
    '/v1/admin/sales/:sale',
    { schema: { ...oneSale, 'x-role': 'viewer', summary: 'Read the whole sale document.' } },
    async (request) => viewSale(await findSaleOrDraft(catalog, request.params.sale)),
  );

  api.post(
    '/v1/admin/sales/:sale/pause',
    { schema: { ...oneSale, 'x-role': 'manager', summary: 'Stop new purchases.' } },
    async (request) => viewSale((await editor.setPaused(request.params.sale, true)).sale),
  );

  api.post(
    '/v1/admin/sales/:sale/resume',
    { schema: { ...oneSale, 'x-role': 'manager', summary: 'Allow purchases again.' } },
    async (request) => viewSale((await editor.setPaused(request.params.sale, false)).sale),
  );
}
