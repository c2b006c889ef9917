import { readDeployment } from '../nodes/queries.ts';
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
import { readMoments } from './sql/moments.ts';

export const EVENT_QUERIES = {
  feedDeliveries,
  claimDeliveries,
  listDeliveries,
  replayDeliveries,
  pruneDeliveries,
  forgetReceiver,
  readDeployment,
  readMoments,
  finishOutbox,
  discardOutbox,
};
export type EventQueries = Bound<typeof EVENT_QUERIES>;
