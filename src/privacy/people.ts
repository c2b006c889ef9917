import { cluesIn, isMeant } from '../buyers/clues.ts';
import { ACCOUNT_PREFIX, buyerIdOfAccount } from '../contract/buyer-ids.ts';
import type { BuyerData } from '../contract/privacy.ts';
import { isRefusal, type Refusal, refuse } from '../contract/refusals.ts';
import { plainText, tidyText } from '../contract/typed-text.ts';
import type { Feature } from '../feature/feature.ts';
import type { Clue, PersonalData } from '../feature/personal-data.ts';

/** An address that more buyers have given is nobody's own, and is more likely a placeholder. */
const MAX_BUYERS = 50;
const MAX_ROUNDS = 5;
const TOO_MANY = refuse(
  'too_large',
  `That leads to over ${MAX_BUYERS} buyers. Name one by their id or an order's number.`,
);
const NOTHING_KEPT = refuse('not_found', 'Nothing is kept under this id or address, so nothing was erased.');

type Kept = Awaited<ReturnType<NonNullable<PersonalData['show']>>>;

const isEmpty = (kept: Kept) =>
  Object.values(kept)
    .flat()
    .every((part) => part === null);

/** An account's name is one in any letter case. */
const idOf = (typed: string) =>
  typed.startsWith(ACCOUNT_PREFIX) ? buyerIdOfAccount(typed.slice(ACCOUNT_PREFIX.length)) : typed;

/** Finds, shows and erases people. It knows no table, and asks each feature for its own. */
export class People {
  readonly #features: Feature[];

  constructor(features: Feature[]) {
    this.#features = features;
  }

  /** Gives the buyers whom a text may mean: an id, an account's name, an address, a phone number or an order's number. */
  async search(text: string): Promise<string[] | Refusal> {
    const found = await this.#find(tidyText(text), cluesIn(plainText(text)));
    return isRefusal(found) ? found : [...found.keys()];
  }

  async show(idOrAddress: string): Promise<BuyerData | Refusal> {
    const found = await this.#named(idOrAddress);
    if (isRefusal(found)) return found;
    const [all = await this.#keptOf(idOf(idOrAddress)), ...others] = found.values();
    for (const [kind, part] of others.flatMap((kept) => Object.entries(kept)))
      all[kind] = Array.isArray(part) ? [all[kind], part].flat() : (all[kind] ?? part);
    return { buyer: idOf(idOrAddress), buyers: [...found.keys()], ...all } as BuyerData;
  }

  /** Gives the ids that were erased. Every step can be repeated, so an erasure that was cut off is finished by asking again. */
  async erase(idOrAddress: string): Promise<string[] | Refusal> {
    const found = await this.#named(idOrAddress);
    if (isRefusal(found)) return found;
    if (found.size === 0) return NOTHING_KEPT;
    // It looks again after erasing, because the buyers may have bought or won meanwhile.
    for (
      let left = [...found.keys()], round = 1;
      left.length > 0;
      left = [...(await this.#withData(left)).keys()], round++
    ) {
      if (round > MAX_ROUNDS) return refuse('wrong_state', 'The buyer is taking part just now. Erase them later.');
      for (const buyer of left) {
        for (const { obstacle } of this.#keepers()) {
          const refusal = await obstacle?.(buyer);
          if (refusal) return refusal;
        }
      }
      // Copies go before what they were made from, which is what leads from an address to them.
      for (const buyer of left) for (const { erase } of this.#keepers().reverse()) await erase?.(buyer);
    }
    return [...found.keys()];
  }

  /** Erases all buyers of a sale. It yields after each transaction. */
  async *eraseSale(saleId: string): AsyncGenerator<void> {
    for (const { eraseSale } of this.#keepers()) yield* eraseSale?.(saleId) ?? [];
  }

  #keepers(): PersonalData[] {
    return this.#features.map(({ personalData }) => personalData).filter((keeper) => keeper !== undefined);
  }

  /** A shop's id may look like someone else's name or number. So a number counts only if it is no id, and is one account's own. */
  async #named(text: string) {
    const clues = cluesIn(text);
    const found = await this.#find(
      text,
      clues.filter(({ kind }) => kind === 'mailbox'),
    );
    if (isRefusal(found) || found.size > 0) return found;
    const byPhone = await this.#find(
      text,
      clues.filter(({ kind }) => kind === 'phone'),
    );
    const accounts = isRefusal(byPhone)
      ? []
      : [...byPhone].filter(
          ([buyer]) => clues.some((clue) => isMeant(clue, buyer)) && buyer.startsWith(`${ACCOUNT_PREFIX}+`),
        );
    return accounts.length === 1 ? new Map(accounts) : found;
  }

  async #find(text: string, clues: Clue[]): Promise<Map<string, Kept> | Refusal> {
    const buyers = new Set([idOf(text)]);
    for (const clue of clues)
      for (const { find } of this.#keepers()) for (const buyer of (await find?.(clue)) ?? []) buyers.add(buyer);
    buyers.delete('');
    return buyers.size > MAX_BUYERS ? TOO_MANY : this.#withData([...buyers]);
  }

  async #withData(buyers: string[]): Promise<Map<string, Kept>> {
    const found = new Map<string, Kept>();
    for (const buyer of buyers) {
      const kept = await this.#keptOf(buyer);
      if (!isEmpty(kept)) found.set(buyer, kept);
    }
    return found;
  }

  async #keptOf(buyer: string): Promise<Kept> {
    const kept: Kept = {};
    for (const { show } of this.#keepers()) Object.assign(kept, await show?.(buyer));
    return kept;
  }
}
