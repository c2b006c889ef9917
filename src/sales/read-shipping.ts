import { parseMoney } from '../contract/money.ts';
import { invalid, type Refusal, refuse } from '../contract/refusals.ts';
import type { SaleDocument } from '../contract/sale-document.ts';
import { destinationsOf, EU, feeTo, needsCountry, type Shipping } from '../contract/shipping.ts';

/** A former code, such as UK, becomes the present one. */
const presentCodeOf = (code: string) => new Intl.Locale(`und-${code}`).region ?? '';

function readCountries(field: string, codes: string[]): string[] {
  const names = new Intl.DisplayNames('en', { type: 'region', fallback: 'none' });
  const countries = codes.map((code) => {
    const country = presentCodeOf(code);
    if (!names.of(country) || ['EZ', 'UN', 'QO', 'ZZ'].includes(country))
      throw invalid(`${field}: "${code}" is not a country's code.`);
    return country;
  });
  return [...new Set(countries)];
}

export function readShipping(
  { shipTo, shippingFee, shippingFees }: Pick<SaleDocument, keyof Shipping>,
  decimals: number,
) {
  const shipping = {
    shipTo: shipTo && destinationsOf({ shipTo: readCountries('shipTo', shipTo) }),
    shippingFee: shippingFee === undefined ? undefined : parseMoney('shippingFee', shippingFee, decimals),
    shippingFees: shippingFees?.map(({ countries, fee }, index) => ({
      countries: readCountries(`shippingFees[${index}].countries`, countries),
      fee: parseMoney(`shippingFees[${index}].fee`, fee, decimals),
    })),
  };
  if (!shipping.shippingFees?.length) return shipping;
  if (shippingFee !== undefined) throw invalid('A sale has either shippingFee or shippingFees.');
  const named = shipping.shippingFees.flatMap(({ countries }) => countries);
  const repeated = named.find((country, index) => named.indexOf(country) < index);
  if (repeated) throw invalid(`shippingFees: ${repeated === EU ? 'the EU' : repeated} has two fees.`);
  const unpriced = shipping.shipTo?.find((country) => feeTo(shipping, country) === undefined);
  if (unpriced) throw invalid(`shippingFees: ${unpriced} is in shipTo, and has no fee.`);
  return shipping;
}

/** Gives the country that a purchase or an entry is for. It is null unless the sale has its fees by country. */
export function readDestination(sale: Shipping, given: string | undefined): string | null | Refusal {
  if (!sale.shippingFees?.length || (!given && !needsCountry(sale))) return null;
  if (!given) return refuse('invalid_request', 'country is required, because the shipping fee depends on it.');
  const destinations = destinationsOf(sale);
  const country = presentCodeOf(given);
  return destinations.includes(country)
    ? country
    : refuse('invalid_request', `country must be one of ${destinations.join(', ')}.`);
}
