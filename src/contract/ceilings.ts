// The store threads check these too. They stand apart from the schemas so that a thread starts without TypeBox.
export const MAX_ITEMS_PER_SALE = 2000;
export const MAX_RULES = 50;

/** A series makes and lists its sales this long before they open. */
export const SLOTS_AHEAD_MS = 86_400_000;
