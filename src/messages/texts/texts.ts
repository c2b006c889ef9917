import type { CountryCode } from 'libphonenumber-js';
import type { Alert } from '../../contract/admin-views.ts';
import type { TextSettings } from '../../contract/mail.ts';
import { invalid, Refused, refuse } from '../../contract/refusals.ts';
import { plainText } from '../../contract/typed-text.ts';
import { dayOf } from '../../contract/wall-time.ts';
import { alertIf } from '../../feature/feature.ts';
import type { Clock } from '../../platform/clock.ts';
import { onOutage } from '../../platform/errors.ts';
import type { SettingsFeature } from '../../settings/feature.ts';
import type { Handover, Mail, Mailer } from '../mailer.ts';
import type { MessageQueries } from '../queries.ts';

declare module '../../settings/queries.ts' {
  interface Settings {
    texts?: TextSettings;
  }
}

const UNTIL_SET: TextSettings = { countries: [], perDay: 1000 };
/** Anyone can ask for a code, so the rest of the budget is kept for winners. */
const SHARE_OF_CODES = 0.8;
const SPENT = "The day's budget for text messages is used up.";

interface Parts {
  texter?: Mailer | undefined;
  queries: MessageQueries;
  settings: SettingsFeature;
  clock: Clock;
}

/** Stands before the provider of text messages, and keeps to the owner's countries and budget. */
export class Texts implements Mailer {
  readonly #parts: Parts;
  readonly isSetUp: boolean;

  constructor(parts: Parts) {
    this.#parts = parts;
    this.isSetUp = parts.texter !== undefined;
  }

  async settings(): Promise<TextSettings> {
    return (await this.#parts.settings.get()).texts ?? UNTIL_SET;
  }

  async sentToday(): Promise<number> {
    return this.#parts.queries.countTexts(await this.#today());
  }

  /** Strangers earn from texts to costly countries and premium numbers, so only the named countries' mobiles count. */
  async readNumber(typed: string): Promise<string> {
    // Most processes never read a number, so they are spared loading every country's plan.
    const { parsePhoneNumberFromString } = await import('libphonenumber-js/max');
    const { countries } = await this.settings();
    const text = plainText(typed).replace(/^[^\d+(]+/, '');
    const number = countries
      .map((home) => parsePhoneNumberFromString(text, home as CountryCode))
      .find((read) => countries.includes(read?.country ?? '') && read?.getType()?.endsWith('MOBILE'));
    if (!number)
      throw invalid(
        `phone must be a mobile number in ${countries.join(', ') || 'a country that the owner has named'}.`,
      );
    return number.number;
  }

  async refuseIfCodesAreSpent(): Promise<void> {
    if (await this.#areCodesSpent()) throw new Refused(refuse('wrong_state', SPENT));
  }

  async alerts(): Promise<Alert[]> {
    return alertIf(
      (await this.sentToday()) > 0 && (await this.#areCodesSpent()),
      'texts',
      `${SPENT} Nobody can sign in by phone.`,
      'budget',
    );
  }

  send(mail: Mail): Promise<Handover> {
    return this.#send(mail).catch(onOutage<Handover>({ outcome: 'away', result: 'The database is away.' }));
  }

  close(): void {
    this.#parts.texter?.close();
  }

  async #send(mail: Mail): Promise<Handover> {
    const { texter, queries } = this.#parts;
    const isAllowed = await this.readNumber(mail.to).catch((error) =>
      error instanceof Refused ? false : Promise.reject(error),
    );
    if (!texter || !isAllowed) return { outcome: 'refused', result: 'Texts do not go to this country.' };
    const day = await this.#today();
    if (!(await queries.spendText(day, await this.#budgetFor(mail.type === 'sign_in'))))
      return { outcome: 'refused', result: SPENT };
    const handover = await texter.send(mail);
    if (handover.outcome !== 'sent') await queries.unspendText(day);
    return handover;
  }

  async #budgetFor(isCode: boolean): Promise<number> {
    return Math.ceil((await this.settings()).perDay * (isCode ? SHARE_OF_CODES : 1));
  }

  async #areCodesSpent(): Promise<boolean> {
    return (await this.sentToday()) >= (await this.#budgetFor(true));
  }

  async #today(): Promise<string> {
    return dayOf(this.#parts.clock.now(), (await this.#parts.settings.get()).look?.timeZone ?? 'UTC');
  }
}
