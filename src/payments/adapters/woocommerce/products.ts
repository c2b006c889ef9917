import { LRUCache } from 'lru-cache';
import type { ShopProduct } from '../../../contract/payments.ts';
import { type Clock, lasting } from '../../../platform/clock.ts';
import { nullIfGone, type Rest } from './rest.ts';

const SKUS_PER_CALL = 25;
const PRODUCTS_PER_SEARCH = 10;
const REMEMBER_FOR_MS = 600_000;
/** An item names a product that has no SKU of its own like this. */
const BY_ID = /^id:(\d{1,15})$/;

export interface Product {
  id: number;
  parent_id: number;
  type: string;
  name: string;
  sku: string;
  price: string;
  manage_stock: boolean | 'parent';
  stock_quantity: number | null;
  backorders_allowed: boolean;
  images?: { src: string }[];
  image?: { src: string } | null;
}

/** Finds the shop's products by the SKUs of a sale's items. */
export class Products {
  readonly #rest: Rest;
  readonly #known: LRUCache<string, Product>;

  constructor(rest: Rest, clock: Clock) {
    this.#rest = rest;
    this.#known = new LRUCache({ max: 5000, ...lasting(REMEMBER_FOR_MS, clock) });
  }

  /** A SKU that the shop does not have is missing from the result. */
  async read(skus: string[]): Promise<Map<string, Product>> {
    const found = new Map<string, Product>();
    for (const sku of skus) {
      const id = BY_ID.exec(sku)?.[1];
      const product = id && (await this.#rest<Product>('GET', `products/${id}`).catch(nullIfGone));
      if (product) found.set(sku, product);
    }
    const named = skus.filter((sku) => !BY_ID.test(sku));
    for (let start = 0; start < named.length; start += SKUS_PER_CALL) {
      const some = named.slice(start, start + SKUS_PER_CALL);
      const products = await this.#rest<Product[]>('GET', 'products', { query: { sku: some.join(), per_page: '100' } });
      for (const sku of some) {
        const product = products.find((each) => each.sku.toLowerCase() === sku.toLowerCase());
        if (product) found.set(sku, product);
      }
    }
    for (const [sku, product] of found) this.#known.set(sku, product);
    return found;
  }

  /** Gives what an order's line names each product by. This may come from memory. */
  async linesFor(skus: string[]): Promise<Map<string, { product_id: number; variation_id: number }>> {
    await this.read(skus.filter((sku) => !this.#known.has(sku)));
    return new Map(
      skus.flatMap((sku) => {
        const { id, parent_id, type } = this.#known.get(sku, { allowStale: true }) ?? {};
        if (!id) return [];
        return [
          [
            sku,
            type === 'variation'
              ? { product_id: parent_id ?? 0, variation_id: id }
              : { product_id: id, variation_id: 0 },
          ],
        ];
      }),
    );
  }

  /** Lists what can be sold, with each variation by itself. */
  async search(text: string): Promise<ShopProduct[]> {
    const query = { search: text, status: 'publish', per_page: String(PRODUCTS_PER_SEARCH) };
    const found: ShopProduct[] = [];
    for (const product of await this.#rest<Product[]>('GET', 'products', { query })) {
      if (product.type === 'simple') found.push(offerOf(product));
      if (product.type !== 'variable') continue;
      const variations = await this.#rest<Product[]>('GET', `products/${product.id}/variations`, {
        query: { status: 'publish', per_page: '100', order: 'asc', orderby: 'menu_order' },
      });
      found.push(...variations.map((variation) => offerOf(variation, product)));
    }
    return found;
  }
}

export const pictureOf = ({ image, images }: Product) => (image ?? images?.[0])?.src;

/** A variation without a SKU shows its parent's. */
function offerOf(product: Product, parent?: Product): ShopProduct {
  const { id, name, sku, price, manage_stock, stock_quantity } = product;
  return {
    sku: /^[^,]{1,64}$/.test(sku) && sku !== parent?.sku ? sku : `id:${id}`,
    name: parent ? `${parent.name} – ${name}` : name,
    imageUrl: pictureOf(product) ?? (parent && pictureOf(parent)),
    price,
    stock: manage_stock ? (stock_quantity ?? 0) : undefined,
  };
}
