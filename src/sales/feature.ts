import type { RoomStatus } from '../contract/views.ts';
import type { Connections, Feature, Foundation } from '../feature/feature.ts';
import { Catalog } from './catalog.ts';
import { Crowds } from './crowds.ts';
import { SaleEditor } from './editor.ts';
import { liveSales } from './live-sales.ts';
import type { SaleQueries } from './queries.ts';
import { itemImportRoutes } from './routes/import-items.ts';
import { saleRoutes } from './routes/operator.ts';
import { type PublicReadParts, publicReads } from './routes/public.ts';
import type { ItemTerms, Sale, Stock, Terms } from './sale.ts';
import type { SaleSummary } from './sql/read-sales.ts';
import { StatusCache } from './status.ts';

declare module '../feature/feature.ts' {
  interface Feature {
    /** Throws a refusal if a sale that is being saved needs something that this deployment is not set up for. */
    checkSale?(id: string, terms: Terms, items: ItemTerms[]): void | Promise<void>;
    /** Gives the numbers of the sale's items that this feature's data names. Those cannot be removed. */
    itemsInUse?(id: string): Promise<number[]>;
  }
}

export interface SalesFeature extends Feature, PublicReadParts {
  editor: SaleEditor;
  crowds: Crowds;
  liveSales(): Promise<SaleSummary[]>;
}

interface Needs extends Foundation {
  placer: { stock(sale: Sale): Promise<Stock>; preheat(sale: Sale): Promise<void> };
  admission: { admission: { admitAnyone: PublicReadParts['admit'] }; needsCode(sale: Sale): Promise<boolean> };
  line: { publicRoom: { status(sale: Sale): Promise<RoomStatus> } };
}

export function start(app: Needs, { main, bulk }: Connections<SaleQueries>): SalesFeature {
  const { placer, clock } = app;
  const catalog = new Catalog(main, app.sharedCache, clock);
  const crowds = new Crowds();
  const editor = new SaleEditor({
    queries: main,
    catalog,
    // The write has woken the jobs too early, while they could still read the former edition.
    preheat: (sale) => placer.preheat(sale).finally(app.wake),
    async checkSetup(id, terms, items) {
      for (const feature of app.features) await feature.checkSale?.(id, terms, items);
    },
    itemsInUse: async (id) => (await Promise.all(app.features.map((feature) => feature.itemsInUse?.(id) ?? []))).flat(),
    clock,
  });
  const room = (sale: Sale) => app.line.publicRoom.status(sale);
  const needsCode = (sale: Sale) => app.admission.needsCode(sale);
  const reads: PublicReadParts = {
    catalog,
    status: new StatusCache({ clock, crowds, stock: (sale) => placer.stock(sale), room, needsCode }),
    admit: (response, sale) => app.admission.admission.admitAnyone(response, sale),
  };
  return {
    ...reads,
    editor,
    crowds,
    liveSales: liveSales(main, catalog, clock),
    fastRoutes: () => publicReads(reads),
    routes: {
      admin(api) {
        saleRoutes(api, { catalog, editor, bulkQueries: bulk, clock });
        itemImportRoutes(api, { clock: app.clock, catalog, editor, queries: main });
      },
    },
    jobs: [{ name: 'hot keys', on: 'every API node', everyMs: 2000, run: async () => catalog.pinHottest() }],
    forget: () => catalog.clear(),
  };
}
