import { pathToFileURL } from 'node:url';
import { readContact } from '../admission/contact.ts';
import type { Accounts } from '../buyers/accounts.ts';
import type { MailFacts, WrittenMail } from '../contract/mail.ts';
import type { Hs256 } from '../platform/hs256.ts';
import { webFile } from '../platform/http/web-page.ts';
import { stopPathOf } from '../reminders/routes.ts';
import type { Catalog } from '../sales/catalog.ts';
import { paletteOf } from '../storefront/colours.ts';
import type { ShopReader } from '../storefront/look.ts';
import type { Mail } from './mailer.ts';
import type { MessageQueries, MessageRow } from './queries.ts';

/** This module is built from web/mail/write.tsx. */
const { writeMail }: { writeMail(facts: MailFacts): WrittenMail } = await import(
  pathToFileURL(webFile('mail', 'write.js')).href
);

export interface WriterParts {
  queries: MessageQueries;
  catalog: Catalog;
  accounts: Accounts;
  shop: ShopReader;
  stopLinks: Hs256;
  publicUrl(): string;
}

/** Writes a message from the facts as they are now. It gives nothing if the message has become untrue. */
export async function writeMessage(parts: WriterParts, row: MessageRow, now: number): Promise<Mail | undefined> {
  const { catalog, shop, stopLinks, publicUrl } = parts;
  const [cached, about, look] = await Promise.all([catalog.get(row.sale), subjectOf(parts, row, now), shop.get()]);
  if (!cached || !about) return undefined;
  const { language, email } = readContact(row.contact);
  const stopUrl = row.type === 'reminder.due' ? publicUrl() + stopPathOf(stopLinks, row.buyerTag) : undefined;
  const written = writeMail({
    type: row.type,
    language,
    look,
    colours: paletteOf(look.accent),
    sale: JSON.parse(cached.publicJson),
    saleUrl: `${publicUrl()}/s/${row.sale}`,
    now,
    about,
    stopUrl,
  });
  return { id: row.id, to: email, stopUrl, ...written };
}

async function subjectOf({ queries, accounts }: WriterParts, { type, sale, subject }: MessageRow, now: number) {
  if (type === 'sign_in') {
    const code = await accounts.codeFor(subject, now);
    return code ? { code } : undefined;
  }
  const [described] = await queries.describeNotices(sale, [[type, subject]], now);
  return described?.isStillTrue ? described.data : undefined;
}
