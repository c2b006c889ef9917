/** These go from the best to the worst. An item's status gives the others' states as positions in this list. */
export const STOCK_STATES = ['available', 'all_held', 'sold_out'] as const;
