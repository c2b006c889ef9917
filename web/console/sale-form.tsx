import { useState } from 'preact/hooks';
import { refusalCodeOf } from '../../src/client/retry.ts';
import type { StoredSale } from '../../src/contract/sale-document.ts';
import { useAction, useAdmin } from './api.ts';
import { Button, Card, Field, Form, Outcome, Table } from './parts.tsx';
import { COUNTS, editOf, ITEM_FIELDS, newSaleOf, PROSE, ROOM_COUNTS, URLS, type Values } from './sale-edit.ts';
import { useSaleTimes } from './sale-times.tsx';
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
    const id = String(values.id).trim();
    const existing = await read(id).catch((error) =>
      refusalCodeOf(error) === 'not_found' ? undefined : Promise.reject(error),
    );
    if (existing) throw new Error(t.idTaken);
    return admin.applySale(id, newSaleOf(values, rowCount, t));
  }

  const save = (readValues: () => Values, rowCount: number) =>
    action.run(
      async () => {
        const saved = await (seen
          ? admin.editSale(seen.id, editOf(readValues(), seen, shownItemsOf(seen), rowCount, t))
          : create(readValues(), rowCount));
        fillFrom(saved);
        onSaved(saved.id);
        return t.saved;
      },
      sale && Date.parse(sale.opensAt) < Date.now() ? t.ask.editOpen : undefined,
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
      <Field {...field('accounts')} first={String(seen?.accounts ?? false)} choices={t.yesNo} />
      {COUNTS.map((name) => (
        <Field key={name} {...field(name)} first={seen?.[name]} />
      ))}
      {ROOM_COUNTS.map((name) => (
        <Field key={name} {...field(name)} first={seen?.room?.[name]} />
      ))}
      {URLS.map((name) => (
        <Field key={name} {...field(name)} type="url" first={seen?.[name]} />
      ))}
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
