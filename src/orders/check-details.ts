import { readAddress } from '../buyers/mailbox.ts';
import { addressRulesOf, readPostalCode } from '../contract/address-rules.ts';
import type { Details } from '../contract/details.ts';
import { contactFieldsOf } from '../contract/details-form.ts';
import { invalid } from '../contract/refusals.ts';
import { bareEmail, tidyText } from '../contract/typed-text.ts';
import type { Sale } from '../sales/sale.ts';
import { readPhoneNumber } from './phone-number.ts';

type Address = NonNullable<Details['address']>;

/**
 * Gives the details as they are stored, or throws a refusal that names the field. Only what the sale asks is kept. The
 * address must be in one of `countries`.
 */
export async function checkDetails(sale: Sale, given: Details, countries: string[]): Promise<Details> {
  const country = given.address?.country.toUpperCase();
  const details: Details = pick(given, contactFieldsOf(sale, country), '');
  if (details.email) {
    details.email = bareEmail(details.email);
    if (!readAddress(details.email)) throw invalid('email must be one address, such as name@example.com.');
  }
  if (details.phone) {
    details.phone = await readPhoneNumber(details.phone, country);
    if (!details.phone) throw invalid('phone must be a phone number, with + and its calling code if it is abroad.');
  }

  if (countries.length > 0) {
    if (!given.address || !country) throw invalid('address is required.');
    if (!countries.includes(country)) throw invalid(`address.country must be one of ${countries.join(', ')}.`);
    details.address = checkAddress(given.address, country);
  } else if (given.address) throw invalid('address is not asked for in this sale.');

  const { questions = [] } = sale;
  const unasked = given.answers?.find(({ label }) => !questions.some((question) => question.label === label));
  if (unasked) throw invalid(`answers: the sale has no question "${unasked.label}".`);
  const answers = questions.flatMap(({ label, required, choices }) => {
    const answer = tidyText(given.answers?.find((each) => each.label === label)?.answer ?? '');
    if (!answer && required) throw invalid(`answers: "${label}" needs an answer.`);
    if (answer && choices && !choices.some((choice) => tidyText(choice) === answer))
      throw invalid(`answers: "${label}" must be one of its choices.`);
    return answer ? { label, answer } : [];
  });
  return answers.length > 0 ? { ...details, answers } : details;
}

function checkAddress(given: Address, country: string): Address {
  const { fields, otherFields, postalCode } = addressRulesOf(country);
  const address: Address = { country, ...pick(given, [...fields, ...otherFields], 'address.') };
  if (address.postalCode) {
    address.postalCode = readPostalCode(address.postalCode, country);
    if (!address.postalCode)
      throw invalid(`address.postalCode must be a postal code of ${country}, such as ${postalCode?.example}.`);
  }
  return address;
}

function pick<Field extends string>(
  given: Partial<Record<NoInfer<Field>, string>>,
  fields: [Field, boolean][],
  where: string,
) {
  const picked: Partial<Record<Field, string>> = {};
  for (const [field, isRequired] of fields) {
    const text = tidyText(given[field] ?? '');
    if (text) picked[field] = text;
    else if (isRequired) throw invalid(`${where}${field} is required.`);
  }
  return picked;
}
