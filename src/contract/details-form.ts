import type { Details } from './details.ts';
import type { PublicSale } from './sale-document.ts';

const WITH_REGIONS = ['US', 'CA', 'AU', 'BR', 'IN', 'JP', 'MX'];
/** Many addresses there have no postal code. */
const WITHOUT_POSTAL_CODES = 'AE AG AO BS BZ BO BW CM FJ GH HK IE JM MO PA QA RW TT TZ UG ZW'.split(' ');

type Asking = Pick<PublicSale, 'asksContact' | 'shipTo' | 'questions'>;
export type ContactField = 'name' | 'email' | 'phone';
export type AddressField = Exclude<keyof NonNullable<Details['address']>, 'country'>;

export const asksForDetails = ({ asksContact, shipTo, questions }: Asking) =>
  Boolean(asksContact || shipTo?.length || questions?.length);

/** Gives the fields in the order of the form, and whether each is required. The page and the server both follow this. */
export function contactFieldsOf(
  { asksContact, shipTo }: Asking,
  country: string | undefined,
): [ContactField, boolean][] {
  if (!asksContact && !shipTo?.length) return [];
  // A Chinese courier always calls, and many Chinese buyers use no e-mail.
  const isChinese = country === 'CN';
  const email: [ContactField, boolean][] = asksContact ? [['email', !isChinese]] : [];
  return [['name', true], ...email, ['phone', isChinese]];
}

/** A Chinese address runs from the province down to the door. */
export function addressFieldsOf(country: string): [AddressField, boolean][] {
  if (country === 'CN')
    return [
      ['region', true],
      ['city', true],
      ['district', true],
      ['street', true],
      ['postalCode', false],
    ];
  return [
    ['street', true],
    ['city', true],
    ['region', WITH_REGIONS.includes(country)],
    ['postalCode', !WITHOUT_POSTAL_CODES.includes(country)],
  ];
}

/** Gives the details as lines for a person to read. */
export function describeDetails({ name, email, phone, address, answers = [] }: Details): string[] {
  const parts = address && [...addressFieldsOf(address.country).map(([field]) => address[field]), address.country];
  const lines = [[name, email, phone], parts ?? []].map((line) => line.filter(Boolean).join(', '));
  return [...lines.filter(Boolean), ...answers.map(({ label, answer }) => `${label}: ${answer}`)];
}
