export interface DeliveryRow {
  id: string;
  saleKey: number;
  /** `retrying` has failed at least once, `failed` has been given up, and `paused` was answered with 410 Gone. */
  state: 'pending' | 'retrying' | 'delivered' | 'failed' | 'paused';
  /** This is the time of the next attempt or, once there will be none, of the last. */
  dueAt: number;
  attempts: number;
  firstAt: number;
  result: string;
  body: string;
}

declare module '../platform/sql/store.ts' {
  interface Tables {
    deliveries: DeliveryRow;
  }
}
