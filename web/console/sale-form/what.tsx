import { useMemo } from 'preact/hooks';
import { CURRENCY_CODES } from '../../../src/contract/currencies.ts';
import { Picture } from '../../shared/picture.tsx';
import { Button, Folded } from '../parts.tsx';
import { PictureUpload } from '../picture-upload.tsx';
import { useWords } from '../words.ts';
import { Input, Part, Text, useEditing } from './controls.tsx';
import { type DraftItem, draftItemOf, MAX_ITEMS_SHOWN } from './draft.ts';
import { ShopProducts } from './shop-products.tsx';

const MAX_PICTURES = 11;
const USUAL_CURRENCIES = ['CNY', 'EUR', 'USD', 'GBP', 'HKD', 'JPY'];
const FOLDED_FIELDS = ['listPrice', 'limitPerBuyer', 'description', 'sku'] as const;
const KINDS = {
  price: 'price',
  listPrice: 'price',
  stock: 'count',
  limitPerBuyer: 'count',
  description: 'prose',
} as const;

export function WhatIsSold() {
  const t = useWords();
  const { draft, seen, change } = useEditing();
  const currencies = useMemo(() => {
    const names = new Intl.DisplayNames([t.locale], { type: 'currency' });
    return [...new Set([...USUAL_CURRENCIES, ...CURRENCY_CODES])].map((code): [string, string] => [
      code,
      `${code} · ${names.of(code)}`,
    ]);
  }, [t]);
  const addItem = (item: DraftItem) => change(({ items }) => ({ items: [...items, item] }));
  const nameOf = (fileName: string) =>
    fileName
      .replace(/\.\w+$/, '')
      .replace(/[_-]+/g, ' ')
      .trim();
  const prices = new Set(draft.items.map(({ price }) => price));
  return (
    <Part title={t.form.what}>
      <Text field="name" />
      <Text field="currency" choices={[['', t.form.choose], ...currencies]} />
      <Text field="description" kind="prose" />
      <div class="wide actions">
        {draft.pictures.map((url) => (
          <button
            key={url}
            type="button"
            class="thumbnail"
            aria-label={t.form.removePicture}
            onClick={() => change({ pictures: draft.pictures.filter((other) => other !== url) })}
          >
            <Picture url={url} />
          </button>
        ))}
        <PictureUpload
          label={t.form.salePictures}
          takesMany
          onUploaded={(url) =>
            change(({ pictures }) => ({ pictures: [...new Set([...pictures, url])].slice(0, MAX_PICTURES) }))
          }
        />
      </div>
      <div class="wide">
        <h3>{t.items}</h3>
        <p class="fine">
          {(seen.items?.length ?? 0) > MAX_ITEMS_SHOWN ? t.form.moreItems(MAX_ITEMS_SHOWN) : t.form.itemsHint}
        </p>
        {draft.items.length > 1 && (
          <Input
            field="prices"
            label={t.form.priceOfAll}
            kind="price"
            value={prices.size === 1 ? (draft.items[0]?.price ?? '') : ''}
            onInput={(price) => change({ items: draft.items.map((item) => ({ ...item, price })) })}
          />
        )}
        {draft.items.map((item, index) => (
          <ItemRow key={item.key} item={item} row={index + 1} />
        ))}
        <div class="actions">
          <Button onClick={() => addItem(draftItemOf({}))}>{t.form.addItem}</Button>
          <PictureUpload
            label={t.form.itemsFromPhotos}
            takesMany
            onUploaded={(imageUrl, fileName) => addItem(draftItemOf({ imageUrl, name: nameOf(fileName), stock: 1 }))}
          />
        </div>
        <ShopProducts />
      </div>
    </Part>
  );
}

function ItemRow({ item, row }: { item: DraftItem; row: number }) {
  const t = useWords();
  const { change, faults } = useEditing();
  const replace = (changes?: Partial<DraftItem>) =>
    change(({ items }) => ({
      items: items.flatMap((each) => (each.key !== item.key ? [each] : changes ? [{ ...each, ...changes }] : [])),
    }));
  const input = (name: 'name' | 'price' | 'stock' | (typeof FOLDED_FIELDS)[number]) => (
    <Input
      key={name}
      field={`${item.key}.${name}`}
      label={t.itemFields[name]}
      row={row}
      kind={Reflect.get(KINDS, name)}
      value={item[name]}
      onInput={(value) => replace({ [name]: value })}
    />
  );
  return (
    <div class="item">
      <PictureUpload
        label={`${t.form.photo} ${row}`}
        shown={item.imageUrl}
        onUploaded={(imageUrl) => replace({ imageUrl })}
      />
      {(['name', 'price', 'stock'] as const).map(input)}
      <Folded title={t.form.more} isOpen={FOLDED_FIELDS.some((name) => faults[`${item.key}.${name}`])}>
        {FOLDED_FIELDS.map((name) =>
          name === 'sku' && item.isStored ? (
            <p key={name} class="fine">{`${t.itemFields.sku}: ${item.sku}`}</p>
          ) : (
            input(name)
          ),
        )}
        {item.imageUrl && <Button onClick={() => replace({ imageUrl: undefined })}>{t.form.removePicture}</Button>}
      </Folded>
      <button type="button" class="link" aria-label={`${t.remove} ${row}`} onClick={() => replace()}>
        {t.remove}
      </button>
    </div>
  );
}
