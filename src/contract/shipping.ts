// The page and the server both work a shipping fee out with these. A fee is text on the one, and minor units on the other.

export const EU = 'EU';
const EU_MEMBERS = 'AT BE BG CY CZ DE DK EE ES FI FR GR HR HU IE IT LT LU LV MT NL PL PT RO SE SI SK'.split(' ');

export interface Shipping<Fee = unknown> {
  shipTo?: string[] | undefined;
  shippingFee?: Fee | undefined;
  shippingFees?: { countries: string[]; fee: Fee }[] | undefined;
}

/** Gives the countries that a sale ships to. Without any, it asks for no address. */
export function destinationsOf({ shipTo, shippingFees = [] }: Shipping): string[] {
  const named = shipTo?.length ? shipTo : shippingFees.flatMap(({ countries }) => countries);
  return [...new Set(named.flatMap((code) => (code === EU ? EU_MEMBERS : code)))];
}

/** Where every country has the same fee, a total is known without one. */
export const needsCountry = ({ shippingFees = [] }: Shipping) => new Set(shippingFees.map(({ fee }) => fee)).size > 1;

/** A member of the EU that a zone names by itself has that zone's fee. */
export function feeTo<Fee>(shipping: Shipping<Fee>, country: string | null | undefined): Fee | undefined {
  const { shippingFee, shippingFees } = shipping;
  if (!shippingFees?.length) return shippingFee;
  if (!country) return needsCountry(shipping) ? undefined : shippingFees[0]?.fee;
  const zoneWith = (code: string) => shippingFees.find(({ countries }) => countries.includes(code));
  return (zoneWith(country) ?? (EU_MEMBERS.includes(country) ? zoneWith(EU) : undefined))?.fee;
}

/** An order's total is fixed, so its buyer may give an address only where its fee would have been the same. */
export function destinationsFor<Fee>(
  shipping: Shipping<Fee>,
  { country }: { country?: string | null },
  paidFee: Fee,
): string[] {
  const destinations = destinationsOf(shipping);
  if (!country) return destinations;
  return [
    ...new Set([country, ...destinations.filter((other) => Number(feeTo(shipping, other) ?? 0) === Number(paidFee))]),
  ];
}
