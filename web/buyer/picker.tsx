import { useMemo, useState } from 'preact/hooks';
import type { PublicSale } from '../../src/contract/sale-document.ts';
import { plainText } from '../../src/contract/typed-text.ts';
import type { StatusView } from '../../src/contract/views.ts';
import { Picture } from '../shared/picture.tsx';
import type { Basket, Item, Lines } from './basket.ts';
import { describeLines, signatureOf } from './basket.ts';
import { Amount, Price } from './figures.tsx';
import { useWords } from './words.ts';

const MAX_SIZES = 24;
const MAX_SIZE_NAME = 10;
const MAX_ROWS = 50;
const FEWEST_IN_A_GRID = 3;

interface Props {
  sale: PublicSale;
  status: StatusView | undefined;
  basket: Basket;
  /** The choice cannot be changed while it is being bought. */
  isLocked?: boolean;
  onPick(lines: Lines): void;
}

export function Picker(props: Props) {
  const { sale, status, basket, isLocked } = props;
  // The clock redraws the page each second, and a sale may have 2,000 items.
  const items = useMemo(
    () => sale.items.length > 1 && <Items {...props} />,
    [sale, status, signatureOf(basket.lines), isLocked],
  );
  return (
    <>
      {items}
      <Quantities {...props} />
    </>
  );
}

/** Items that differ only in a short name are sizes of one thing. Pieces with pictures of their own are a grid, and others a list. */
export function layoutOf({ items }: PublicSale): 'sizes' | 'pieces' | 'rows' {
  const pictures = new Set(items.map(({ imageUrl }) => imageUrl));
  if (pictures.size >= FEWEST_IN_A_GRID && !pictures.has(undefined)) return 'pieces';
  const isSize = ({ name, price }: Item) => name.length <= MAX_SIZE_NAME && price === items[0]?.price;
  return items.length <= MAX_SIZES && items.every(isSize) ? 'sizes' : 'rows';
}

function Items({ sale, status, basket, isLocked, onPick }: Props) {
  const words = useWords();
  const [search, setSearch] = useState('');
  const { items, currency, maxItemsPerOrder = 1 } = sale;
  const lines = basket.lines.map((line) => ({ ...line, quantity: Math.max(1, line.quantity) }));
  const states = new Map(status?.items.map(({ sku, state }) => [sku, state]));
  const takesSeveral = maxItemsPerOrder > 1;
  const isPicked = (sku: string) => lines.some((line) => line.sku === sku);
  const toggled = (sku: string) =>
    isPicked(sku) ? lines.filter((line) => line.sku !== sku) : [...(takesSeveral ? lines : []), { sku, quantity: 1 }];
  const layout = layoutOf(sale);
  const areSizes = layout === 'sizes';
  const sought = plainText(search).toLowerCase();
  const shown = sought ? items.filter(({ name }) => plainText(name).toLowerCase().includes(sought)) : items;
  return (
    <fieldset class={`picker ${layout}`} disabled={isLocked}>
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
        {shown.map(({ sku, name, price, imageUrl }) => {
          const stock = states.get(sku) ?? 'available';
          return (
            <label key={sku} class={isPicked(sku) ? `${stock} chosen` : stock}>
              <input
                type={takesSeveral ? 'checkbox' : 'radio'}
                name="item"
                checked={isPicked(sku)}
                disabled={takesSeveral && lines.length >= maxItemsPerOrder && !isPicked(sku)}
                onChange={() => onPick(toggled(sku))}
              />
              {!areSizes && <Picture url={imageUrl} isLazy />}
              <span>{name}</span>
              {stock !== 'available' && <small>{words.stock[stock]}</small>}
              {!areSizes && (
                <b>
                  <Price amount={price} currency={currency} />
                </b>
              )}
            </label>
          );
        })}
      </div>
    </fieldset>
  );
}

function Quantities({ basket: { rows, lines }, isLocked, onPick }: Props) {
  const words = useWords();
  const setQuantity = (sku: string, quantity: number) =>
    onPick(lines.map((line) => (line.sku === sku ? { sku, quantity } : line)));
  return (
    <>
      {rows
        .filter(({ allowed }) => allowed > 1)
        .map(({ item: { sku, name }, allowed, quantity }) => (
          <label key={sku} class="line">
            {rows.length > 1 ? name : words.quantity}
            <select
              value={quantity}
              disabled={isLocked}
              onChange={(event) => setQuantity(sku, Number(event.currentTarget.value))}
            >
              {Array.from({ length: allowed }, (_, index) => (
                <option key={index}>{index + 1}</option>
              ))}
            </select>
          </label>
        ))}
    </>
  );
}

/** This stands right above the button, so that nobody buys without seeing what and for how much. */
export function Total({ sale, basket: { lines, total } }: Pick<Props, 'sale' | 'basket'>) {
  const words = useWords();
  const wanted = lines.filter(({ quantity }) => quantity > 0);
  const isObvious = sale.items.length === 1 && total === sale.items[0]?.price;
  if (wanted.length === 0 || isObvious) return null;
  const label = sale.items.length === 1 ? words.total : `${words.total}: ${describeLines(sale, wanted)}`;
  return <Amount label={label} amount={total} currency={sale.currency} />;
}
