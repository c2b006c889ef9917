import { ItemImport } from '../../contract/admin-views.ts';
import { notesOn, UploadQuery, uploadOf, withFileBodies } from '../../files/uploads.ts';
import type { Clock } from '../../platform/clock.ts';
import type { Api } from '../../platform/http/api.ts';
import { noteChanges } from '../../staff/action-log.ts';
import type { Catalog } from '../catalog.ts';
import { itemChanges } from '../describe-changes.ts';
import type { SaleEditor } from '../editor.ts';
import { readItemFile, whyUnchanged } from '../files/item-file.ts';
import { findSaleOrDraft, SaleParams } from '../find-sale.ts';
import type { SaleQueries } from '../queries.ts';
import { viewItem, viewSale } from '../views.ts';

const MAX_ITEM_FILE_BYTES = 10_000_000;

export interface ItemImportParts {
  clock: Clock;
  catalog: Catalog;
  editor: SaleEditor;
  queries: SaleQueries;
}

export function itemImportRoutes(api: Api, { clock, catalog, editor, queries }: ItemImportParts): void {
  withFileBodies(api, (files) => {
    const schema = {
      'x-role': 'manager' as const,
      summary: 'Add or update items from a CSV or .xlsx file: all rows or none.',
      params: SaleParams,
      querystring: UploadQuery,
      response: { 200: ItemImport },
    };
    files.post('/v1/admin/sales/:sale/items.csv', { schema }, async (request) => {
      const { id } = await findSaleOrDraft(catalog, request.params.sale);
      // The sale is read from SQL, not the cache, because a column that the file lacks must keep its latest value.
      const sale = (await queries.readSale(id)) ?? (await findSaleOrDraft(catalog, id));
      const { items, reading } = await readItemFile(uploadOf(request, MAX_ITEM_FILE_BYTES), sale, clock.now());
      const changes = itemChanges(
        viewSale(sale).items,
        items.map((item) => viewItem(item, sale.decimals)),
      );
      const notes = notesOn(request.query, reading, [items, changes]);
      if (!notes.preview) await editor.saveItems(sale, items);
      noteChanges(request, notes.preview ? 'nothing' : changes);
      const skus = new Set(viewSale(sale).items.map(({ sku }) => sku));
      const updated = items.filter(({ sku }) => skus.has(sku)).length;
      const unchanged = changes.length === 0 ? whyUnchanged(reading) : undefined;
      return { added: items.length - updated, updated, changes, unchanged, ...notes };
    });
  });
}
