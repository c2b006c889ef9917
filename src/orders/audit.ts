import type { AuditView } from '../contract/views.ts';
import type { Clock } from '../platform/clock.ts';
import { onOutage } from '../platform/errors.ts';
import type { Sale } from '../sales/sale.ts';
import type { LedgerStock } from '../sales/sql/read-sales.ts';
import type { Gate, GateState } from './gate/gate.ts';
import { leavesAt } from './gate/repair.ts';
import type { OrderQueries } from './queries.ts';

const LOOKS_AT_A_LAGGING_GATE = 10;
const BETWEEN_LOOKS_MS = 50;

export type Audit = (sale: Sale) => Promise<AuditView>;

export function createAudit(
  queries: OrderQueries,
  gate: Gate | undefined,
  auditMoney: (sale: Sale) => Promise<Pick<AuditView, 'money' | 'problems'>>,
  clock: Clock,
): Audit {
  return async (sale) => {
    const tally = await queries.tally(sale.id, clock.now());
    const { money, problems: ofMoney } = await auditMoney(sale);
    const problems = [...tally.problems, ...ofMoney];
    let state: GateState | undefined;
    let latest: LedgerStock = tally;
    if (gate && leavesAt(sale) > clock.now()) {
      state = await onceCaughtUp(gate, sale.id, tally.revision, clock).catch(onOutage(undefined));
      if (state && state.sum > tally.revision) latest = await queries.readStock(sale.id);
      problems.push(...compareGate(state, tally.revision, latest));
    }
    const items = latest.items
      .filter(({ item }) => !sale.items[item]?.isRemoved)
      .map(({ item, stock, held, sold }) => {
        const queued = state?.items[item]?.queued ?? 0;
        const setAside = sale.entry === 'room' ? (tally.setAside[item] ?? 0) : undefined;
        return {
          sku: sale.items[item]?.sku ?? '',
          stock,
          available: stock - held - sold,
          setAside,
          held,
          sold,
          queued,
        };
      });
    return { balanced: problems.length === 0, items, money, problems };
  };
}

async function onceCaughtUp(
  gate: Gate,
  saleId: string,
  revision: number,
  clock: Clock,
): Promise<GateState | undefined> {
  for (let looks = 1; ; looks++) {
    const state = await gate.inspect(saleId);
    if ((state && state.sum >= revision) || looks === LOOKS_AT_A_LAGGING_GATE) return state;
    await clock.sleep(BETWEEN_LOOKS_MS);
  }
}

/**
 * During a rush the gate is read between two readings of the ledger, so counts can be compared only at the same
 * revision.
 */
function compareGate(state: GateState | undefined, revisionBefore: number, ledger: LedgerStock): string[] {
  if (!state?.isReady) return ['The gate is not ready, or Redis is away.'];
  if (state.sum < revisionBefore) return [`The gate is ${revisionBefore - state.sum} changes behind the ledger.`];
  if (state.sum > ledger.revision)
    return ['The gate is ahead of the ledger: SQL lost commits. A worker rebuilds the gate.'];
  if (state.sum < ledger.revision) return [];
  return ledger.items.flatMap(({ item, stock, held, sold }) => {
    const mirrored = state.items[item];
    if (mirrored?.stock === stock && mirrored.held === held && mirrored.sold === sold) return [];
    return [`Item ${item + 1} has other counts in the gate than in the ledger. Run \`flashgate rebuild\`.`];
  });
}
