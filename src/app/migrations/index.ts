import type { Migration } from '../../platform/sql/migrate.ts';
import { ledgerTables } from './001-ledger.ts';
import { deadLetterTables } from './002-dead-letters.ts';
import { admissionTables } from './003-admission.ts';
import { operationTables } from './004-operations.ts';
import { deploymentMigration } from './005-deployment.ts';
import { lineMigration } from './006-line.ts';
import { messagesMigration } from './007-messages.ts';
import { paymentsMigration } from './008-payments.ts';
import { shopMigration } from './009-shop.ts';
import { teamMigration } from './010-team.ts';
import { ownershipMigration } from './011-ownership.ts';
import { moneyMigration } from './012-money.ts';
import { asksMigration } from './013-asks.ts';
import { parcelsMigration } from './014-parcels.ts';
import { seriesMigration } from './015-series.ts';
import { shopSyncMigration } from './016-shop-sync.ts';

/** Migration n leads to format n. A released migration never changes. */
export const MIGRATIONS: Migration[] = [
  { tables: ledgerTables },
  { tables: deadLetterTables },
  { tables: admissionTables },
  { tables: operationTables },
  deploymentMigration,
  lineMigration,
  messagesMigration,
  paymentsMigration,
  shopMigration,
  teamMigration,
  ownershipMigration,
  moneyMigration,
  asksMigration,
  parcelsMigration,
  seriesMigration,
  shopSyncMigration,
];
