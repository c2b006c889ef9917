import { Readable } from 'node:stream';
import { setTimeout } from 'node:timers/promises';
import Type from 'typebox';
import { readItemFile } from '../../files/item-file.ts';
import { orderFile } from '../../files/order-file.ts';
import { itemChanges } from '../../operate/changes.ts';
import { ItemImport } from '../../sale/admin-views.ts';
import { viewItem, viewSale } from '../../sale/document.ts';
import { Choice, Strict } from '../../sale/schema.ts';
import { noteChanges } from '../action-log.ts';
import type { Api } from '../api.ts';
import { findSale, SaleParams } from '../lookups.ts';
import type { Services } from '../services.ts';
import { notesOn, UploadQuery, uploadOf, withFileBodies } from './uploads.ts';

const MAX_ITEM_FILE_BYTES = 10_000_000;
const GIVE_WAY_MS = 250;

export function fileRoutes(api: Api, { catalog, editor, ledgers, admission, clock }: Services): void {
  withFileBodies(api, (files) => {
    const schema = {
      summary: 'Add or update items from a CSV or .xlsx file: all rows or none.',
      params: SaleParams,
      querystring: UploadQuery,
      response: { 200: ItemImport },
    };
    files.post('/v1/admin/sales/:sale/items.csv', { schema }, async (request) => {
      const { id } = await findSale(catalog, request.params.sale);
      // Not the cached one: a column that the file lacks must keep its latest value.
      const sale = (await ledgers.ledger.readSale(id)) ?? (await findSale(catalog, id));
      const { items, reading } = await readItemFile(uploadOf(request, MAX_ITEM_FILE_BYTES), sale);
      const changes = itemChanges(
        viewSale(sale).items,
        items.map((item) => viewItem(item, sale.decimals)),
      );
      const notes = notesOn(request.query, reading, [items, changes]);
      if (!notes.preview) await editor.saveItems(sale, items);
      noteChanges(request, notes.preview ? 'nothing' : changes);
      const skus = new Set(sale.items.map(({ sku }) => sku));
      const updated = items.filter(({ sku }) => skus.has(sku)).length;
      return { added: items.length - updated, updated, changes, ...notes };
    });
  });

  api.get(
    '/v1/admin/sales/:sale/orders.csv',
    {
      schema: {
        summary: 'Every order, as CSV in UTF-8.',
        params: SaleParams,
        querystring: Strict({
          excel: Type.Optional(
            Choice(['true', 'false'], 'Writes an id such as 007 as ="007", so that Excel keeps it.'),
          ),
        }),
      },
    },
    async ({ params, query }, reply) => {
      const sale = await findSale(catalog, params.sale);
      async function* pages() {
        for await (const page of orderFile(ledgers.reports(), sale, query.excel === 'true')) {
          yield page;
          if (await admission.isEssentialOnly(clock())) await setTimeout(GIVE_WAY_MS);
        }
      }
      return reply
        .type('text/csv; charset=utf-8')
        .header('content-disposition', `attachment; filename="${sale.id}-orders.csv"`)
        .send(Readable.from(pages(), { objectMode: false }));
    },
  );
}
