import { pathToFileURL } from 'node:url';
import type { AccountsFeature } from '../accounts/feature.ts';
import { readContact } from '../buyers/contact.ts';
import type { MailFacts, WrittenMail } from '../contract/mail.ts';
import { MESSAGES } from '../contract/messages.ts';
import { pictureUrlOf } from '../contract/pictures.ts';
import type { Foundation } from '../feature/feature.ts';
import { webFile } from '../platform/http/web-page.ts';
import type { RemindersFeature } from '../reminders/feature.ts';
import type { SalesFeature } from '../sales/feature.ts';
import { paletteOf } from '../storefront/colours.ts';
import type { StorefrontFeature } from '../storefront/feature.ts';
import type { Mail } from './mailer.ts';
import type { MessageQueries } from './queries.ts';
import type { MessageRow } from './tables.ts';

/** This module is built from web/mail/write.tsx. */
const { writeMail }: { writeMail(facts: MailFacts): WrittenMail } = await import(
  pathToFileURL(webFile('mail', 'write.js')).href
);

export interface WriterNeeds extends Foundation {
  sales: SalesFeature;
  accounts: AccountsFeature;
  storefront: StorefrontFeature;
  reminders: RemindersFeature;
}

/** Writes a message from the facts as they are now. It gives nothing if the message has become untrue. */
export async function writeMessage(
  app: WriterNeeds,
  queries: MessageQueries,
  row: MessageRow,
  now: number,
): Promise<Mail | undefined> {
  const { type } = row;
  const { language, to } = readContact(row.contact);

  async function readSubject(): Promise<MailFacts['about'] | undefined> {
    if (type === 'sign_in') {
      const code = await app.accounts.accounts.codeFor(to, now);
      return code ? { code } : undefined;
    }
    const [described] = await queries.describeNotices(row.sale, [[type, row.subject]], now);
    return described?.isStillTrue && described.contact ? described.data : undefined;
  }

  const [cached, about, look] = await Promise.all([
    app.sales.catalog.get(row.sale),
    readSubject(),
    app.storefront.shop.get(),
  ]);
  if (!cached || !about) return undefined;
  const stopUrl = MESSAGES[type].about === 'reminder' ? app.reminders.stopUrlOf(row.buyerTag) : undefined;
  const written = writeMail({
    type,
    language,
    look: { ...look, logoUrl: look.logoUrl && pictureUrlOf(look.logoUrl, app.publicUrl(), 'small') },
    colours: paletteOf(look.accent),
    sale: JSON.parse(cached.publicJson),
    saleUrl: `${app.publicUrl()}/s/${row.sale}`,
    now,
    about,
    stopUrl,
  });
  return { id: row.id, type, to, stopUrl, ...written };
}
