import { hash } from 'node:crypto';
import type { ServerResponse } from 'node:http';
import type { Admission } from '../admission/admission.ts';
import { type Limit, type LimitStore, limitOf } from '../admission/limits/limit.ts';
import type { AdmissionRequest } from '../admission/request.ts';
import { buyerTagOf } from '../buyers/buyer-tag.ts';
import { type Contact, contactOf } from '../buyers/contact.ts';
import { foldPerson, readAddress } from '../buyers/mailbox.ts';
import { foldPhone, isPhoneNumber } from '../buyers/phone.ts';
import type { BuyerTokens } from '../buyers/tokens.ts';
import { ACCOUNT_PREFIX, buyerIdOfAccount, WECHAT_PREFIX } from '../contract/buyer-ids.ts';
import { invalid, orThrow, Refused, refuse } from '../contract/refusals.ts';
import { isBuyerId } from '../contract/schema.ts';
import { bareEmail } from '../contract/typed-text.ts';
import type { CodeSent, SessionView } from '../contract/views.ts';
import type { Foundation } from '../feature/feature.ts';
import { onOutage } from '../platform/errors.ts';
import type { Sale } from '../sales/sale.ts';
import type { Accounts, CodeAnswer } from './accounts.ts';
import type { AccountQueries } from './queries.ts';
import { CODE_LASTS_MS } from './sql/codes.ts';
import { openIdOf } from './wechat.ts';

/** Anyone can ask for a code, so only this share of the mail's rate can be had without a challenge. */
const FREE_SHARE_OF_MAIL = 0.2;
const FREE_BURST = 100;
/** One network address is stopped long before it could use up a code's tries, so a single stranger spoils none. */
const TRIES_FROM_ONE_ADDRESS = [
  limitOf({
    name: 'code tries',
    on: 'accounts',
    per: 'buyer',
    algorithm: 'sliding_window',
    limit: 10,
    windowSeconds: CODE_LASTS_MS / 1000,
  }),
];

/** This much of the messages' feature is needed here. Both methods throw a refusal. */
interface Texts {
  isSetUp: boolean;
  /** Gives a mobile number that texts may go to, in its one spelling. */
  readNumber(typed: string): Promise<string>;
  refuseIfCodesAreSpent(): Promise<void>;
}

/** A buyer gives one of the two. */
export interface Recipient {
  email?: string | undefined;
  phone?: string | undefined;
}

export interface SignInParts extends Pick<Foundation, 'config' | 'clock'> {
  admission: Admission;
  accounts: Accounts;
  tokens: BuyerTokens;
  queries: AccountQueries;
  limitStore: LimitStore;
  hasMail(): boolean;
  texts: Texts;
  queueCode(saleId: string, contact: Contact): Promise<void>;
}

/** All spellings of a mailbox share their limits and their challenges. */
const tagOfName = (name: string) => buyerTagOf(ACCOUNT_PREFIX + foldPerson(bareEmail(name)));

/** Does what someone asks who is not signed in yet. Each method throws a refusal. */
export class SignIn {
  readonly #parts: SignInParts;
  readonly #freeCodes: Limit[];

  constructor(parts: SignInParts) {
    this.#parts = parts;
    const limit = Math.ceil(60 * parts.config.mailPerSecond * FREE_SHARE_OF_MAIL);
    const rate = { limit, windowSeconds: 60, burst: Math.min(limit, FREE_BURST) };
    this.#freeCodes = [limitOf({ name: 'codes', on: 'accounts', per: 'all', algorithm: 'token_bucket', ...rate })];
  }

  async signUp(response: ServerResponse, sale: Sale, name: string, password: string): Promise<SessionView> {
    const { admission, accounts, tokens, hasMail } = this.#parts;
    await admission.refuseIfEssentialOnly();
    const { identity, now } = await this.#admit(response, sale, name);
    // Otherwise "name taken" would tell anyone which addresses have an account.
    const own = identity.buyer.slice(ACCOUNT_PREFIX.length);
    if (identity.buyer.startsWith(WECHAT_PREFIX)) throw new Refused(refuse('name_taken'));
    if ((hasMail() && own.includes('@')) || (this.#parts.texts.isSetUp && isPhoneNumber(own)))
      throw new Refused(refuse('verification_required', 'An address signs in with a code.'));
    return tokens.startSession(orThrow(await accounts.signUp(identity.buyer, password, now)), now);
  }

  async logIn(response: ServerResponse, sale: Sale, name: string, password: string): Promise<SessionView> {
    const { now } = await this.#admit(response, sale, name);
    return this.#parts.tokens.startSession(orThrow(await this.#parts.accounts.logIn(name, password)), now);
  }

  /** It ends alike whether or not a code is sent, so that it tells nobody which addresses have an account. */
  async askForCode(response: ServerResponse, sale: Sale, recipient: Recipient): Promise<CodeSent> {
    const { admission, accounts, queries, texts, queueCode } = this.#parts;
    const address = await this.#readAddress(sale, recipient);
    const request = await this.#admit(response, sale, address);
    // A text costs money, so a script must pay for each in work.
    const needsChallenge = recipient.phone
      ? sale.challenge !== 'never'
      : await this.#isOver(this.#freeCodes, 'all', request);
    if (needsChallenge) orThrow(await admission.challenges.demand(request));
    if (recipient.phone) await texts.refuseIfCodesAreSpent();
    const { address: to, nextAt } = await queries.renewCode(address, request.now);
    // Someone who has bought in a sale that is over must still be able to see their order.
    if (to && (request.now < sale.closesAt || (await accounts.isKnown(address))))
      await queueCode(sale.id, contactOf(to, request.languages));
    return { isNew: to !== null, againInSeconds: Math.ceil((nextAt - request.now) / 1000) };
  }

  async logInWithCode(response: ServerResponse, sale: Sale, answer: Recipient & CodeAnswer): Promise<SessionView> {
    const { accounts, tokens } = this.#parts;
    const address = await this.#readAddress(sale, answer);
    const request = await this.#admit(response, sale, address);
    const waitMs = await this.#isOver(
      TRIES_FROM_ONE_ADDRESS,
      `${request.identity.buyerTag}/${request.address}`,
      request,
    );
    if (waitMs)
      throw new Refused({
        ...refuse('rate_limited', 'Too many codes were tried.'),
        retryAfterSeconds: Math.ceil(waitMs / 1000),
      });
    return tokens.startSession(orThrow(await accounts.logInWithCode(address, answer, request.now)), request.now);
  }

  /** No row is kept. The account's id is a hash of the visitor's id at WeChat, in which letter case counts. */
  async logInWithWeChat(response: ServerResponse, sale: Sale, code: string): Promise<SessionView> {
    const { config, tokens } = this.#parts;
    if (!config.wechat || !sale.signInWith?.includes('wechat'))
      throw new Refused(refuse('wrong_state', 'This sale has no sign-in with WeChat.'));
    const { now } = await this.#admit(response, sale, hash('sha256', code));
    const openId = await openIdOf(config.wechat, code);
    return tokens.startSession({ buyer: WECHAT_PREFIX + hash('sha256', openId).slice(0, 24) }, now);
  }

  /** A challenge belongs to a name, and a phone number has many spellings. */
  async tagOfChallenge(sale: Sale, name: string): Promise<string> {
    const isPhone = sale.signInWith?.includes('phone') && foldPhone(name);
    return tagOfName(isPhone ? await this.#parts.texts.readNumber(name) : name);
  }

  async #admit(response: ServerResponse, sale: Sale, name: string) {
    const { admission } = this.#parts;
    const buyer = buyerIdOfAccount(bareEmail(name));
    if (buyer === ACCOUNT_PREFIX || !isBuyerId(buyer)) throw invalid('name must be text of 1 to 100 characters.');
    const identity = { buyer, buyerTag: tagOfName(name), expiresAt: 0 };
    const request = { ...admission.describe(response, 'accounts', sale, undefined), identity };
    orThrow(await admission.admit(request));
    return request;
  }

  async #readAddress(sale: Sale, { email, phone }: Recipient): Promise<string> {
    if ((email === undefined) === (phone === undefined)) throw invalid('Either email or phone is required.');
    if (phone && sale.signInWith?.includes('phone')) return this.#parts.texts.readNumber(phone);
    if (phone) throw new Refused(refuse('wrong_state', 'This sale has no sign-in by phone.'));
    if (!this.#parts.hasMail())
      throw new Refused(refuse('wrong_state', 'This Flashgate sends no mail. Log in with a password.'));
    const address = readAddress(email);
    if (!address || address.length > 100) throw invalid('email must be one address, such as name@example.com.');
    return address;
  }

  /** Counts the request, and gives how long its subject is over the limit, or 0. */
  async #isOver(limits: Limit[], subject: string, { now }: AdmissionRequest): Promise<number> {
    const taking = this.#parts.limitStore.take(limits, { subjects: [subject], now, since: 0 });
    const decision = await Promise.resolve(taking).catch(onOutage(undefined));
    return decision?.refusedBy === undefined ? 0 : decision.waitMs;
  }
}
