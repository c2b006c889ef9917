import { hasLine } from '../../contract/entry-kinds.ts';
import { formatMoney } from '../../contract/money.ts';
import { REFUSALS } from '../../contract/refusals.ts';
import type { SaleReport } from '../../contract/report.ts';
import { formatTime } from '../../contract/time.ts';
import { isWaiting, parseChoice } from '../../line/entry.ts';
import type { Audit } from '../../orders/audit.ts';
import type { Clock } from '../../platform/clock.ts';
import type { UnitsByItem } from '../../sales/claims.ts';
import type { Sale } from '../../sales/sale.ts';
import { itemsOnOffer, totalStock } from '../../sales/sale.ts';
import type { MonitoringQueries } from '../queries.ts';
import { type SaleTraffic, unmetName } from '../sale-traffic.ts';
import { OrderTotals } from './order-totals.ts';

export interface ReportParts {
  audit: Audit;
  saleTraffic: SaleTraffic;
  queries: MonitoringQueries;
  clock: Clock;
}

/** Works a sale's report out from the ledger, so it is the same after a restart and on every node. */
export async function reportOn(sale: Sale, { audit, saleTraffic, queries, clock }: ReportParts): Promise<SaleReport> {
  const totals = new OrderTotals(sale);
  for (let after: number | undefined = 0; after !== undefined; ) {
    const page = await queries.pageOrderHistories(sale.id, after);
    for (const history of page) totals.add(history);
    after = page.at(-1)?.order.seq;
  }
  await saleTraffic.save();
  const counts = await queries.readRefusalCounts(sale.id);
  const line = hasLine(sale) ? lineTotals(await queries.countEntries(sale.id)) : undefined;
  const { balanced, problems, items } = await audit(sale);
  const { id, name, timeZone, currency } = sale;
  const sumOf = (part: keyof typeof totals.money) => formatMoney(totals.money[part], sale.decimals);

  return {
    sale: { id, name, timeZone, currency, opensAt: formatTime(sale.opensAt), closesAt: formatTime(sale.closesAt) },
    madeAt: formatTime(clock.now()),
    funnel: {
      entered: line?.entered ?? null,
      // A winner who joins again is waiting, but has had a turn.
      called: line && sale.entry === 'room' ? Math.max(line.called, totals.winners.size) : null,
      won: totals.winners.size,
      paid: totals.payers.size,
    },
    ...totals.replay(totalStock(sale)),
    money: {
      revenue: sumOf('kept'),
      refunded: sumOf('refunded'),
      refundDue: sumOf('owed'),
      disputed: sumOf('disputed'),
      cancelledAfterPayment: sumOf('unreported'),
    },
    items: itemsOnOffer(sale).map(({ item, sku, name, stock }, index) => ({
      sku,
      name,
      stock,
      sold: items[index]?.sold ?? 0,
      unmet: line ? (line.unmet[item] ?? 0) : (counts[unmetName(item)] ?? 0) + (totals.rejected[item] ?? 0),
    })),
    refusals: Object.entries(counts)
      .filter(([code]) => code in REFUSALS)
      .map(([code, total]) => ({ code, total }))
      .sort((a, b) => b.total - a.total),
    audit: { balanced, problems },
  };
}

function lineTotals(groups: Awaited<ReturnType<MonitoringQueries['countEntries']>>) {
  const totals = { entered: 0, called: 0, unmet: {} as UnitsByItem };
  for (const { state, choice, entries } of groups) {
    totals.entered += entries;
    if (state === 'called' || state === 'done' || state === 'missed') totals.called += entries;
    if (!isWaiting({ state }) && state !== 'erased') continue;
    for (const { item, quantity } of parseChoice(choice))
      totals.unmet[item] = (totals.unmet[item] ?? 0) + quantity * entries;
  }
  return totals;
}
