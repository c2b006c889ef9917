import { buyerTagOf } from '../buyers/buyer-tag.ts';
import { mailboxHashOf } from '../buyers/mailbox.ts';
import { numbersMeantBy } from '../buyers/phone.ts';
import type { SignOuts } from '../buyers/sign-outs.ts';
import { ACCOUNT_PREFIX, buyerIdOfAccount } from '../contract/buyer-ids.ts';
import { formatTime } from '../contract/time.ts';
import type { PersonalData } from '../feature/personal-data.ts';
import type { Clock } from '../platform/clock.ts';
import type { AccountQueries } from './queries.ts';
import { mailboxHashOfAccount } from './sql/accounts.ts';

/** Accounts belong to no sale, so only an erasure of their buyer ends them. */
export function buyersInAccounts(queries: AccountQueries, signOuts: SignOuts, clock: Clock): PersonalData {
  return {
    async find({ kind, text }) {
      if (kind === 'phone') return queries.findAccountsOfPhones(numbersMeantBy(text));
      if (kind !== 'mailbox') return [buyerIdOfAccount(text)];
      const accounts = await queries.readAccountsOfMailbox(mailboxHashOf(text));
      const code = await queries.readCode(mailboxHashOf(text));
      return [...accounts.map(({ name }) => name), ...(code?.address ? [buyerIdOfAccount(code.address)] : [])];
    },

    async show(buyer) {
      const isAccount = buyer.startsWith(ACCOUNT_PREFIX);
      const account = isAccount ? await queries.readAccount(buyer) : null;
      const mailboxHash = isAccount && mailboxHashOfAccount(buyer);
      const code = mailboxHash ? await queries.readCode(mailboxHash) : null;
      return {
        account: account && {
          createdAt: formatTime(account.createdAt),
          isVerified: Boolean(account.verifiedAt),
          hasPassword: account.passwordHash !== '',
        },
        codes:
          code && buyerIdOfAccount(code.address) === buyer ? [{ to: code.address, at: formatTime(code.sentAt) }] : [],
      };
    },

    async erase(buyer) {
      if (!buyer.startsWith(ACCOUNT_PREFIX)) return;
      // A session that began in this very millisecond must end too.
      await signOuts.endAllSessions(buyerTagOf(buyer), clock.now() + 1);
      await queries.eraseAccount(buyer);
    },
  };
}
