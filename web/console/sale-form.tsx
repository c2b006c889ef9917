import { useState } from 'preact/hooks';
import type { ItemDocument, SaleDocument, StoredSale } from '../../src/sale/document.ts';
import { useAction, useAdmin } from './api.ts';
import { Button, Card, Field, Form, Outcome, Table } from './parts.tsx';
import { useWords } from './words.ts';
import { instantOf, OWN_ZONE, wallTime, ZONES } from './zones.ts';

type Values = Record<string, string>;

const NUMBERS = ['holdSeconds', 'checkoutSeconds', 'limitPerBuyer', 'maxUnpaidPerBuyer'] as const;
const ROOM = ['admitPerSecond', 'turnSeconds'] as const;
const URLS = ['loginUrl', 'checkoutUrl'] as const;
const PROSE = ['description', 'paymentNote'] as const;
const ITEM_TEXTS = ['sku', 'name', 'price', 'listPrice', 'imageUrl'] as const;
const ITEM_NUMBERS = ['stock', 'limitPerBuyer'] as const;
/** More are edited as a file. */
const MAX_ITEMS_SHOWN = 100;

/** The fields that are filled in. An empty one takes the server's default. */
function pick(values: Values, names: readonly string[], read: (text: string) => unknown, prefix = '') {
  return Object.fromEntries(
    names.flatMap((name) => (values[prefix + name] ? [[name, read(String(values[prefix + name]).trim())]] : [])),
  );
}

function documentOf(values: Values, rows: Partial<ItemDocument>[]): SaleDocument {
  const items = rows.map(({ description, sku }, row) => ({
    sku,
    description,
    ...pick(values, ITEM_TEXTS, String, `${row}.`),
    ...pick(values, ITEM_NUMBERS, Number, `${row}.`),
  }));
  const isEdited = (item: Record<string, unknown>, row: number) =>
    [...ITEM_TEXTS, ...ITEM_NUMBERS].some((name) => item[name] !== rows[row]?.[name]);
  return {
    ...pick(values, ['name', 'entry', 'challenge', ...URLS, ...PROSE], String),
    ...pick(values, ['currency'], (code) => code.toUpperCase()),
    ...pick(values, ['opensAt', 'closesAt'], (wall) => instantOf(wall, String(values.zone))),
    ...pick(values, NUMBERS, Number),
    accounts: values.accounts === 'true',
    room: pick(values, ROOM, Number),
    // Only these, so that stock which someone added meanwhile stays.
    items: items.filter(isEdited),
  } as unknown as SaleDocument;
}

export function SaleForm({ sale: latest, onSaved }: { sale: StoredSale | undefined; onSaved(id: string): void }) {
  const [t, admin, action] = [useWords(), useAdmin(), useAction()];
  const [sale] = useState(latest);
  const rowsOf = (stored?: StoredSale): Partial<ItemDocument>[] => stored?.items.slice(0, MAX_ITEMS_SHOWN) ?? [];
  const [rows, setRows] = useState(rowsOf(sale));
  const field = (name: keyof typeof t.fields) => ({ name, label: t.fields[name] });

  const save = (values: Values) =>
    action.run(
      async () => {
        const id = sale?.id ?? String(values.id).trim();
        const isTaken =
          !sale && (await admin.call('GET', `/v1/admin/sales/${encodeURIComponent(id)}`).catch(() => false));
        if (isTaken) throw new Error(t.idTaken);
        setRows(rowsOf(await admin.applySale(id, { ...documentOf(values, rows), rehearsal: sale?.rehearsal })));
        onSaved(id);
        return t.saved;
      },
      latest && Date.parse(latest.opensAt) < Date.now() ? t.ask.editOpen : undefined,
    );

  const itemField = (
    item: Partial<ItemDocument>,
    row: number,
    name: (typeof ITEM_TEXTS | typeof ITEM_NUMBERS)[number],
  ) =>
    name === 'sku' && item.sku ? (
      item.sku
    ) : (
      <Field label={`${t.itemFields[name]} ${row + 1}`} name={`${row}.${name}`} first={item[name]} isLabelHidden />
    );

  return (
    <Card title={sale ? t.tabs.edit : t.newSale}>
      <Form onSubmit={save}>
        {!sale && <Field {...field('id')} required />}
        <Field {...field('name')} first={sale?.name} required />
        <Field {...field('currency')} first={sale?.currency} required />
        {(['opensAt', 'closesAt'] as const).map((name) => (
          <Field
            key={name}
            {...field(name)}
            type="datetime-local"
            first={sale && wallTime(sale[name], OWN_ZONE)}
            required
          />
        ))}
        <Field {...field('zone')} first={OWN_ZONE} choices={Object.fromEntries(ZONES.map((zone) => [zone, zone]))} />
        <Field {...field('entry')} first={sale?.entry ?? 'pass'} choices={t.entries} />
        <Field {...field('challenge')} first={sale?.challenge ?? 'suspicious'} choices={t.challenges} />
        <Field {...field('accounts')} first={String(sale?.accounts ?? false)} choices={t.yesNo} />
        {NUMBERS.map((name) => (
          <Field key={name} {...field(name)} type="number" first={sale?.[name]} />
        ))}
        {ROOM.map((name) => (
          <Field key={name} {...field(name)} type="number" first={sale?.room?.[name]} />
        ))}
        {URLS.map((name) => (
          <Field key={name} {...field(name)} type="url" first={sale?.[name]} />
        ))}
        {PROSE.map((name) => (
          <Field key={name} {...field(name)} type="prose" first={sale?.[name]} />
        ))}
        <div class="wide">
          <h3>{t.items}</h3>
          <Table
            heads={[...ITEM_TEXTS, ...ITEM_NUMBERS].map((name) => t.itemFields[name])}
            rows={rows.map((item, row) => [...ITEM_TEXTS, ...ITEM_NUMBERS].map((name) => itemField(item, row, name)))}
          />
          <p class="fine">{t.itemsHint(MAX_ITEMS_SHOWN)}</p>
        </div>
        <Button onClick={() => setRows([...rows, {}])}>{t.addItem}</Button>
        <button type="submit" class="main">
          {t.save}
        </button>
      </Form>
      <Outcome of={action} />
    </Card>
  );
}
