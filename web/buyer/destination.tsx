import type { PublicSale } from '../../src/contract/sale-document.ts';
import { destinationsOf, feeTo, needsCountry } from '../../src/contract/shipping.ts';
import { countriesOf } from '../shared/countries.ts';
import { Amount } from './figures.tsx';
import { useWords } from './words.ts';

interface Props {
  sale: PublicSale;
  country: string | undefined;
  isLocked: boolean;
  onChoose(country: string): void;
}

/** Shows the shipping fee, and first asks for the country where the fee depends on it. */
export function Destination({ sale, country, isLocked, onChoose }: Props) {
  const words = useWords();
  const fee = feeTo(sale, country);
  return (
    <>
      {needsCountry(sale) && (
        <label class="line">
          {words.shipTo}
          <select value={country ?? ''} disabled={isLocked} onChange={(event) => onChoose(event.currentTarget.value)}>
            {!country && <option value="" />}
            {countriesOf(destinationsOf(sale), words.locale).map(({ code, name }) => (
              <option key={code} value={code}>
                {name}
              </option>
            ))}
          </select>
        </label>
      )}
      {fee && (Number(fee) > 0 || needsCountry(sale)) && (
        <Amount label={words.shipping} amount={fee} currency={sale.currency} />
      )}
    </>
  );
}
