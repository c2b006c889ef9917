import { useState } from 'preact/hooks';
import { refusalCodeOf } from '../../src/client/retry.ts';
import type { StoredSale } from '../../src/contract/sale-document.ts';
import { useAction, useAdmin } from './api.ts';
import { showQuestions } from './list-fields.ts';
import { Button, Card, Field, Form, Outcome, Table } from './parts.tsx';
import {
  COUNTS,
  checkValues,
  editOf,
  ITEM_FIELDS,
  newSaleOf,
  PROSE,
  ROOM_COUNTS,
  SWITCHES,
  URLS,
  type Values,
  withRowNames,
} from './sale-edit.ts';
import { useSaleTimes } from './sale-times.tsx';
import { readSaleId } from './typed.ts';
import { useWords } from './words.ts';

/** Any further items are edited by importing a file. */
const MAX_ITEMS_SHOWN = 100;

const shownItemsOf = (sale: StoredSale | undefined) => sale?.items.slice(0, MAX_ITEMS_SHOWN) ?? [];

export function SaleForm({ sale, onSaved }: { sale: StoredSale | undefined; onSaved(id: string): void }) {
  const t = useWords();
  const admin = useAdmin();
  const action = useAction();
  // The form keeps the sale as it was when it was filled in, because that is what its edits replace.
  const [{ seen, fillings }, setForm] = useState({ seen: sale, fillings: 0 });
  const fillFrom = (stored: StoredSale) => setForm({ seen: stored, fillings: fillings + 1 });
  const read = (id: string) => admin.call<StoredSale>('GET', `/v1/admin/sales/${encodeURIComponent(id)}`);

  async function create(values: Values, rowCount: number): Promise<StoredSale> {
    const id = readSaleId(values.id ?? '', t);
    const existing = await read(id).catch((error) =>
      refusalCodeOf(error) === 'not_found' ? undefined : Promise.reject(error),
    );
    if (existing) throw new Error(t.idTaken);
    return admin.applySale(id, newSaleOf(values, rowCount, t));
  }

  const save = (readValues: () => Values, rowCount: number) =>
    action.run(
      async () => {
        const values = readValues();
        checkValues(values, seen, rowCount, t);
        const saving = seen
          ? admin.editSale(seen.id, editOf(values, seen, shownItemsOf(seen), rowCount, t))
          : create(values, rowCount);
        const saved = await saving.catch((error: Error) => {
          throw Object.assign(error, { message: withRowNames(error.message, values, rowCount, t) });
        });
        fillFrom(saved);
        onSaved(saved.id);
        return t.saved;
      },
      sale && !sale.draft && Date.parse(sale.opensAt) < Date.now() ? t.ask.editOpen : undefined,
    );

  return (
    <Card title={seen ? t.tabs.edit : t.newSale}>
      <SaleFields key={fillings} seen={seen} onSave={save} />
      <Outcome of={action} />
      {seen && refusalCodeOf(action.error) === 'stale' && (
        <p>
          <Button onClick={() => action.run(() => read(seen.id).then(fillFrom))}>{t.showLatest}</Button>
        </p>
      )}
    </Card>
  );
}

interface SaleFieldsProps {
  seen: StoredSale | undefined;
  onSave(readValues: () => Values, rowCount: number): void;
}

function SaleFields({ seen, onSave }: SaleFieldsProps) {
  const t = useWords();
  const times = useSaleTimes(seen);
  const items = shownItemsOf(seen);
  const [rowCount, setRowCount] = useState(items.length);
  const field = (name: keyof typeof t.fields) => ({ name, label: t.fields[name] });

  const itemRow = (row: number) =>
    ITEM_FIELDS.map((name) =>
      name === 'sku' && items[row] ? (
        items[row].sku
      ) : (
        <Field
          label={`${t.itemFields[name]} ${row + 1}`}
          name={`${row}.${name}`}
          first={items[row]?.[name]}
          isLabelHidden
        />
      ),
    );

  return (
    <Form onSubmit={(values) => onSave(() => ({ ...values, ...times.readValues() }), rowCount)}>
      {!seen && <Field {...field('id')} required />}
      <Field {...field('name')} first={seen?.name} required />
      <Field {...field('currency')} first={seen?.currency} required />
      {times.fields}
      <Field {...field('entry')} first={seen?.entry ?? 'pass'} choices={t.entries} />
      <Field {...field('challenge')} first={seen?.challenge ?? 'suspicious'} choices={t.challenges} />
      {SWITCHES.map((name) => (
        <Field key={name} {...field(name)} first={String(seen?.[name] ?? false)} choices={t.yesNo} />
      ))}
      <Field
        {...field('verifiedEmail')}
        first={String(seen?.verifiedEmail ?? '')}
        choices={{ '': t.byDefault, ...t.yesNo }}
      />
      {COUNTS.map((name) => (
        <Field key={name} {...field(name)} first={seen?.[name]} />
      ))}
      {ROOM_COUNTS.map((name) => (
        <Field key={name} {...field(name)} first={seen?.room?.[name]} />
      ))}
      {URLS.map((name) => (
        <Field key={name} {...field(name)} type="url" first={seen?.[name]} />
      ))}
      <Field {...field('payWith')} first={seen?.payWith?.join(', ')} />
      <Field {...field('shipTo')} first={seen?.shipTo?.join(', ')} />
      <Field {...field('shippingFee')} first={seen?.shippingFee} />
      <Field {...field('questions')} type="prose" first={showQuestions(seen?.questions)} />
      {PROSE.map((name) => (
        <Field key={name} {...field(name)} type="prose" first={seen?.[name]} />
      ))}
      <div class="wide">
        <h3>{t.items}</h3>
        <Table
          heads={ITEM_FIELDS.map((name) => t.itemFields[name])}
          rows={Array.from({ length: rowCount }, (_cells, row) => itemRow(row))}
        />
        <p class="fine">{t.itemsHint(MAX_ITEMS_SHOWN)}</p>
      </div>
      <Button onClick={() => setRowCount(rowCount + 1)}>{t.addItem}</Button>
      <button type="submit" class="main">
        {t.save}
      </button>
    </Form>
  );
}
