import type { Migration } from '../../platform/sql/migrate.ts';
import { addColumn } from '../../platform/sql/migrate.ts';

export const messagesMigration: Migration = {
  tables: [
    {
      name: 'messages',
      columns: {
        id: 'tag',
        state: 'tag',
        urgency: 'int',
        dueAt: 'bigint',
        createdAt: 'bigint',
        attempts: 'int',
        sale: 'tag',
        type: 'tag',
        subject: 'tag',
        buyerTag: 'tag',
        contact: 'line',
        result: 'line',
      },
      primaryKey: ['id'],
      indexes: { by_due: ['state', 'urgency', 'dueAt'], by_buyer: ['buyerTag'] },
    },
    {
      name: 'reminders',
      columns: { saleKey: 'bigint', buyerTag: 'tag', buyer: 'line', contact: 'line?', sentFor: 'bigint' },
      primaryKey: ['saleKey', 'buyerTag'],
      indexes: { by_buyer: ['buyerTag'] },
    },
    {
      name: 'entry_mailboxes',
      columns: { saleKey: 'bigint', mailboxTag: 'tag', entry: 'int' },
      primaryKey: ['saleKey', 'mailboxTag'],
    },
    { name: 'mailboxes', columns: { mailboxHash: 'tag', address: 'line' }, primaryKey: ['mailboxHash'] },
    {
      name: 'sign_in_codes',
      columns: {
        mailboxHash: 'tag',
        address: 'line',
        nonce: 'tag',
        expiresAt: 'bigint',
        tries: 'int',
        sends: 'int',
        sentAt: 'bigint',
      },
      primaryKey: ['mailboxHash'],
    },
    { name: 'sign_outs', columns: { at: 'bigint', buyerTag: 'tag' }, primaryKey: ['at', 'buyerTag'] },
  ],
  schemaChanges: [
    addColumn('accounts', 'verifiedAt', 'bigint?'),
    addColumn('orders', 'contact', 'line?'),
    addColumn('entries', 'contact', 'line?'),
    addColumn('entries', 'network', 'tag?'),
    addColumn('entries', 'joinedAt', 'bigint?'),
    addColumn('outbox', 'notices', 'text?'),
    addColumn('sales', 'noticeCount', 'bigint'),
    addColumn('sales', 'warnedUpTo', 'bigint'),
  ],
};
