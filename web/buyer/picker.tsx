import { useState } from 'preact/hooks';
import type { PublicSale } from '../../src/client/index.ts';
import { Price } from './figures.tsx';
import { useWords } from './words.ts';

export type Item = PublicSale['items'][number];
export type StockOf = (item: Item) => 'available' | 'all_held' | 'sold_out';

const MAX_SIZES = 24;
const MAX_SIZE_NAME = 10;
const MAX_ROWS = 50;

/** Items that differ only in a short name are sizes of one thing; others are a list. */
export function Picker({
  sale,
  chosen,
  stockOf,
  onChoose,
}: {
  sale: PublicSale;
  chosen: Item[];
  stockOf: StockOf;
  onChoose(skus: string[]): void;
}) {
  const words = useWords();
  const [search, setSearch] = useState('');
  const { items, currency, maxItemsPerOrder = 1 } = sale;
  const takesSeveral = maxItemsPerOrder > 1;
  const toggle = (item: Item) =>
    !takesSeveral ? [item] : chosen.includes(item) ? chosen.filter((other) => other !== item) : [...chosen, item];
  const areSizes =
    items.length <= MAX_SIZES &&
    items.every(({ name, price }) => name.length <= MAX_SIZE_NAME && price === items[0]?.price);
  const shown = items.filter(({ name }) => name.toLowerCase().includes(search.toLowerCase()));
  return (
    <fieldset class={areSizes ? 'sizes' : 'rows'}>
      <legend>{takesSeveral ? words.chooseUpTo(maxItemsPerOrder) : words.choose}</legend>
      {items.length > MAX_ROWS && (
        <input
          type="search"
          aria-label={words.search}
          placeholder={words.search}
          value={search}
          onInput={(event) => setSearch(event.currentTarget.value)}
        />
      )}
      <div>
        {shown.map((item) => {
          const stock = stockOf(item);
          return (
            <label key={item.sku} class={stock}>
              <input
                type={takesSeveral ? 'checkbox' : 'radio'}
                name="item"
                checked={chosen.includes(item)}
                disabled={takesSeveral && chosen.length >= maxItemsPerOrder && !chosen.includes(item)}
                onChange={() => onChoose(toggle(item).map(({ sku }) => sku))}
              />
              {!areSizes && item.imageUrl && <img src={item.imageUrl} alt="" loading="lazy" />}
              <span>{item.name}</span>
              {stock !== 'available' && <small>{words.stock[stock]}</small>}
              {!areSizes && (
                <b>
                  <Price amount={item.price} currency={currency} />
                </b>
              )}
            </label>
          );
        })}
      </div>
    </fieldset>
  );
}
