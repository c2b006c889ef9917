import type { Migration } from '../../platform/sql/migrate.ts';
import { addColumn } from '../../platform/sql/migrate.ts';

export const paymentsMigration: Migration = {
  tables: [
    {
      name: 'payments',
      columns: {
        saleKey: 'bigint',
        id: 'tag',
        buyerTag: 'tag',
        orderTag: 'tag',
        provider: 'tag',
        device: 'tag',
        state: 'tag',
        amount: 'tag',
        currency: 'tag',
        starts: 'int',
        createdAt: 'bigint',
        expiresAt: 'bigint',
        dueAt: 'bigint?',
        providerId: 'line?',
        chargeId: 'line?',
        refundId: 'line?',
        fault: 'line?',
      },
      primaryKey: ['saleKey', 'id'],
      indexes: { by_due: ['dueAt'], by_buyer: ['saleKey', 'buyerTag'] },
    },
    {
      name: 'order_details',
      columns: { saleKey: 'bigint', buyerTag: 'tag', orderTag: 'tag', details: 'text' },
      primaryKey: ['saleKey', 'buyerTag', 'orderTag'],
    },
  ],
  schemaChanges: [addColumn('orders', 'shippingFee', 'bigint?')],
};
