import { readDeployment } from '../nodes/queries.ts';
import { readOutbox } from '../orders/sql/read-outbox.ts';
import type { Bound } from '../platform/sql/queries.ts';
import { discardOutbox, finishOutbox } from '../sales/sql/outbox.ts';
import {
  claimDeliveries,
  feedDeliveries,
  listDeliveries,
  pruneDeliveries,
  replayDeliveries,
} from './sql/deliveries.ts';
import { forgetReceiver } from './sql/forget-receiver.ts';

export const EVENT_QUERIES = {
  feedDeliveries,
  claimDeliveries,
  listDeliveries,
  replayDeliveries,
  pruneDeliveries,
  forgetReceiver,
  readDeployment,
  readOutbox,
  finishOutbox,
  discardOutbox,
};
export type EventQueries = Bound<typeof EVENT_QUERIES>;
