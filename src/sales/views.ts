import { formatMoney } from '../contract/money.ts';
import {
  type ItemDocument,
  PUBLIC_ITEM_FIELDS,
  PUBLIC_SALE_FIELDS,
  type PublicSale,
  type StoredSale,
} from '../contract/sale-document.ts';
import { formatTime } from '../contract/time.ts';
import { pick } from '../platform/pick.ts';
import type { ItemTerms, Sale } from './sale.ts';
import { itemsOnOffer, needsVerifiedEmail } from './sale.ts';

export function viewSale(sale: Sale): StoredSale {
  const { decimals, items: _items, ...stored } = sale;
  const {
    edition: _edition,
    createdAt: _createdAt,
    numberPrefix: _prefix,
    isDrawHeld: _isDrawHeld,
    site: _site,
    ...fields
  } = stored;
  return {
    maxItemsPerOrder: 1,
    listed: false,
    draft: false,
    archived: false,
    ...fields,
    series: sale.series && pick(sale.series, ['id', 'day', 'limitPerDay']),
    opensAt: formatTime(sale.opensAt),
    closesAt: formatTime(sale.closesAt),
    shippingFee: sale.shippingFee === undefined ? undefined : formatMoney(sale.shippingFee, decimals),
    shippingFees: sale.shippingFees?.map(({ countries, fee }) => ({ countries, fee: formatMoney(fee, decimals) })),
    items: itemsOnOffer(sale).map((item) => viewItem(item, decimals)),
  };
}

export function viewItem(item: ItemTerms, decimals: number): ItemDocument {
  const { sku, name, description, imageUrl, price, listPrice, stock, limitPerBuyer } = item;
  return {
    sku,
    name,
    description,
    imageUrl,
    price: formatMoney(price, decimals),
    listPrice: listPrice === undefined ? undefined : formatMoney(listPrice, decimals),
    stock,
    limitPerBuyer,
  };
}

export function viewPublicSale(sale: Sale): PublicSale {
  const stored = viewSale(sale);
  const items = stored.items.map((item) => pick(item, PUBLIC_ITEM_FIELDS));
  return {
    id: sale.id,
    ...pick(stored, PUBLIC_SALE_FIELDS),
    verifiedEmail: needsVerifiedEmail(sale),
    edition: sale.edition,
    items,
  };
}
