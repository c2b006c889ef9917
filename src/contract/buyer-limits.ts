interface UnitLimits {
  ofItem(sku: string): number;
  /** Undefined if the sale has no limit over all its items. */
  ofSale: number | undefined;
}

interface Units {
  sku: string;
  quantity: number;
}

/**
 * How many more units of an item a buyer may take, who has these already. The ledger and the page both ask this.
 * The gate's reserve.lua has to repeat it, because Redis must decide and take units in one step.
 */
export function unitsAllowed(limits: UnitLimits, sku: string, taken: Units[]): number {
  let ofItem = limits.ofItem(sku);
  let ofSale = limits.ofSale ?? Infinity;
  for (const line of taken) {
    ofSale -= line.quantity;
    if (line.sku === sku) ofItem -= line.quantity;
  }
  return Math.min(ofItem, ofSale);
}

export function isWithinLimits(limits: UnitLimits, lines: Units[], taken: Units[]): boolean {
  return lines.every(
    ({ sku, quantity }, index) =>
      quantity <= unitsAllowed(limits, sku, index === 0 ? taken : [...taken, ...lines.slice(0, index)]),
  );
}
