import iso4217 from 'currency-codes';

/** The table is ISO 4217's. `Intl` gives the decimals that people use instead, and those differ between Nodes. */
const DECIMALS = new Map([
  ...iso4217.data.map(({ code, digits }) => [code, digits] as const),
  // The Caribbean guilder joined the standard after the package's edition of it.
  ['XCG', 2],
]);

export const CURRENCY_CODES = [...DECIMALS.keys()];

export const isCurrency = (code: string) => DECIMALS.has(code);

export const decimalsOf = (code: string) => DECIMALS.get(code);
