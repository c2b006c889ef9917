import { readAddress } from '../buyers/mailbox.ts';
import type { Details } from '../contract/details.ts';
import { addressFieldsOf, contactFieldsOf } from '../contract/details-form.ts';
import { invalid } from '../contract/refusals.ts';
import type { Sale } from '../sales/sale.ts';

const PHONE = /^\+?(?:[\s().-]*\d){5,20}$/;

/** Gives the details as they are stored, or throws a refusal that names the field. Only what the sale asks is kept. */
export function checkDetails(sale: Sale, given: Details): Details {
  const country = given.address?.country.toUpperCase();
  const details: Details = pick(given, contactFieldsOf(sale, country), '');
  if (details.email && !readAddress(details.email))
    throw invalid('email must be one address, such as name@example.com.');
  if (details.phone && !PHONE.test(details.phone.normalize('NFKC'))) throw invalid('phone must be a phone number.');

  if (sale.shipTo?.length) {
    if (!given.address || !country) throw invalid('address is required.');
    if (!sale.shipTo.includes(country)) throw invalid(`address.country must be one of ${sale.shipTo.join(', ')}.`);
    details.address = { country, ...pick(given.address, addressFieldsOf(country), 'address.') };
  } else if (given.address) throw invalid('address is not asked for in this sale.');

  const { questions = [] } = sale;
  const unasked = given.answers?.find(({ label }) => !questions.some((question) => question.label === label));
  if (unasked) throw invalid(`answers: the sale has no question "${unasked.label}".`);
  const answers = questions.flatMap(({ label, required, choices }) => {
    const answer = given.answers?.find((each) => each.label === label)?.answer.trim();
    if (!answer && required) throw invalid(`answers: "${label}" needs an answer.`);
    if (answer && choices && !choices.some((choice) => choice.trim() === answer))
      throw invalid(`answers: "${label}" must be one of its choices.`);
    return answer ? { label, answer } : [];
  });
  return answers.length > 0 ? { ...details, answers } : details;
}

function pick<Field extends string>(
  given: Partial<Record<NoInfer<Field>, string>>,
  fields: [Field, boolean][],
  where: string,
) {
  const picked: Partial<Record<Field, string>> = {};
  for (const [field, isRequired] of fields) {
    const text = given[field]?.trim();
    if (text) picked[field] = text;
    else if (isRequired) throw invalid(`${where}${field} is required.`);
  }
  return picked;
}
