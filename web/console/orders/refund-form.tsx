import { useState } from 'preact/hooks';
import { unrefundedLinesOf } from '../../../src/contract/unrefunded.ts';
import type { OrderView } from '../../../src/contract/views.ts';
import { useAdmin } from '../api.ts';
import { Field, Step, usePrice } from '../parts.tsx';
import { randomTag, readPrice } from '../typed.ts';
import { useWords } from '../words.ts';
import type { OrderStepProps } from './order-steps.tsx';

const decimalsIn = (amount: string) => amount.split('.')[1]?.length ?? 0;

/** Gives the part of an order's total that no refund has been asked for. */
export function leftToRefund({ total, refunds = [] }: OrderView): string {
  const left = refunds.reduce((rest, { amount, isExtra }) => rest - (isExtra ? 0 : Number(amount)), Number(total));
  return Math.abs(left).toFixed(decimalsIn(total));
}

export function RefundForm({ order, onEnd }: OrderStepProps) {
  const t = useWords();
  const admin = useAdmin();
  const price = usePrice();
  const [way, setWay] = useState('rest');
  // One reference serves the whole form, so that a second tap, or a retry, refunds nothing twice.
  const [reference] = useState(() => `console-${Date.now().toString(36)}-${randomTag()}`);
  const left = leftToRefund(order);
  const lines = unrefundedLinesOf(order);

  async function refund(values: Record<string, string>) {
    const chosen = lines
      .map(({ sku }, index) => ({ sku, quantity: Number(values[index]) }))
      .filter((line) => line.quantity);
    if (way === 'lines' && chosen.length === 0) throw new Error(t.payments.nothingChosen);
    const what =
      way === 'lines'
        ? { lines: chosen }
        : { amount: values.amount ? readPrice(values.amount, decimalsIn(left), t) : left };
    await admin.call('POST', `/v1/admin/orders/${order.id}/refunds`, {
      json: { reference, ...what, restock: 'restock' in values },
    });
  }

  return (
    <Step label={t.payments.send} onSubmit={refund} onEnd={onEnd}>
      <label>
        {t.payments.what}
        <select value={way} onChange={(event) => setWay(event.currentTarget.value)}>
          <option value="rest">{t.payments.ways.rest(price(left, order.currency))}</option>
          {lines.length > 0 && <option value="lines">{t.payments.ways.lines}</option>}
          <option value="amount">{t.payments.ways.amount}</option>
        </select>
      </label>
      {way === 'amount' && <Field label={`${t.amount} (${order.currency})`} name="amount" required />}
      {way === 'lines' &&
        lines.map(({ sku, name, quantity }, index) => (
          <label key={sku}>
            {t.payments.unitsOf(name, quantity)}
            <input type="number" name={String(index)} min={0} max={quantity} defaultValue="0" />
          </label>
        ))}
      {way !== 'amount' && (
        <label class="check">
          <input type="checkbox" name="restock" /> {t.payments.restock}
        </label>
      )}
      {order.settledBy !== 'checkout' && <p class="wide fine">{t.payments.onlyRecords}</p>}
    </Step>
  );
}
