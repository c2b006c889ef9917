import { LRUCache } from 'lru-cache';
import type { Details } from '../../../contract/details.ts';
import { nullIfGone, type Rest } from './rest.ts';

type States = { code: string | number; name: string }[];

const fold = (text: unknown) =>
  String(text)
    .normalize('NFKD')
    .replace(/\p{M}|[ .'-]/gu, '')
    .toLowerCase();

/** The shop picks its tax by the code of a state, where a buyer gives its name. China's are named "Zhejiang / 浙江". */
function codeOf(states: States, region: string): string {
  const isNamed = (name: string) =>
    fold(name) === fold(region) || (/^\p{Script=Han}/u.test(name) && region.startsWith(name));
  const state = states.find(({ code, name }) => [String(code), ...name.split(' / ')].some(isNamed));
  return String(state?.code ?? region);
}

/** The shop's page for paying asks for no address, so the order must bring one. */
export function addressesReader(rest: Rest) {
  const statesOf = new LRUCache<string, States>({
    max: 300,
    fetchMethod: async (country) =>
      (await rest<{ states: States }>('GET', `data/countries/${country}`).catch(nullIfGone))?.states ?? [],
  });
  return async ({ name = '', email, phone, address }: Details) => {
    const { country, region, city, district, street, postalCode } = address ?? {};
    const [, first_name = name, last_name = ''] = /^(.+) (\S+)$/.exec(name) ?? [];
    const state = country && region ? codeOf(await statesOf.forceFetch(country), region) : '';
    const place = { address_1: street, address_2: district, city, state, postcode: postalCode, country };
    const shipping = { first_name, last_name, phone, ...place };
    return { billing: { ...shipping, email }, ...(address && { shipping }) };
  };
}
