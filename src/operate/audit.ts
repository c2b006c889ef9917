import type { Ledger } from '../ledger/ledger.ts';
import type { Sale } from '../sale/sale.ts';
import type { AuditView } from '../sale/views.ts';

export async function audit(ledger: Ledger, sale: Sale): Promise<AuditView> {
  const { items, problems } = await ledger.tally(sale.id);
  return {
    balanced: problems.length === 0,
    items: items.map(({ item, stock, queued, held, sold }) => {
      return { sku: sale.items[item]?.sku ?? '', stock, available: stock - held - sold, held, sold, queued };
    }),
    problems,
  };
}
