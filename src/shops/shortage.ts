import type { WooCommerce } from '../payments/adapters/woocommerce/provider.ts';
import type { ItemTerms } from '../sales/sale.ts';

/** Says why the shop cannot give what these items need beyond `checked`, if it cannot. It asks only about those. */
export async function shortageOf(shop: WooCommerce, items: ItemTerms[], checked: Record<string, number>) {
  const moreOf = ({ sku, stock }: ItemTerms) => stock - (Object.hasOwn(checked, sku) ? (checked[sku] as number) : 0);
  const raised = items.filter((item) => moreOf(item) > 0);
  const products = await shop.products.read(raised.map(({ sku }) => sku));
  const needed = new Map<number, number>();
  for (const item of raised) {
    const product = products.get(item.sku);
    if (!product) return `The shop has no product with the SKU "${item.sku}".`;
    if (product.type === 'variable') return `"${item.sku}" has variations in the shop. Make an item of each.`;
    // Variations may share their parent's count.
    const counted = product.manage_stock === 'parent' ? product.parent_id : product.id;
    const [units, left] = [(needed.get(counted) ?? 0) + moreOf(item), Math.max(0, product.stock_quantity ?? 0)];
    needed.set(counted, units);
    if (product.manage_stock && !product.backorders_allowed && units > left)
      return `The shop has only ${left} of "${item.name}" left, and the sale needs ${units}.`;
  }
  return undefined;
}
