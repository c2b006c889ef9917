import type { IncomingHttpHeaders } from 'node:http';
import type { Details } from '../contract/details.ts';
import type { PaymentStart } from '../contract/payments.ts';
import { formatTime } from '../contract/time.ts';
import type { OrderView } from '../contract/views.ts';
import type { Foundation } from '../feature/feature.ts';
import { messageOf } from '../platform/errors.ts';
import { attemptIdOf, countAttempts, type Payment, type Reversal } from './payment.ts';

export const PROVIDER_TIMEOUT_MS = 10_000;
const MAX_FAULT_LENGTH = 250;

export type Report =
  { state: 'open' | 'pending' | 'closed' } | { state: 'paid'; amount: string; currency: string; chargeId: string };

export interface ReversalReport {
  kind: 'refund' | 'dispute';
  /** Only an attempt of Flashgate's has this. */
  id?: string | undefined;
  providerId: string;
  amount: string;
  state: 'pending' | 'succeeded' | 'failed';
  fault?: string | undefined;
}

/** What a provider says of a payment, in a signed answer or a verified notification. */
export interface News {
  report?: Report;
  reversals?: ReversalReport[];
  /** At least this much has been refunded. A provider that cannot list its refunds may still know that. */
  refundedInAll?: string | undefined;
  doubt?: string;
  /** A shop says that its own order has been cancelled. */
  isCancelled?: boolean;
}

export type Notification = News & { id?: string | undefined; chargeId?: string | undefined };

export interface Checkout {
  payment: Payment;
  order: Pick<OrderView, 'id' | 'number' | 'lines' | 'shippingFee'>;
  saleName: string;
  /** The buyer comes back to this page, which proves nothing. */
  returnUrl: string;
  notifyUrl: string;
  buyerAddress: string;
  wechatCode: string | undefined;
  details: Details;
  /** Stores the provider's id for the payment before the start has ended. It gives the id that was stored first. */
  keep(providerId: string): Promise<string>;
}

export interface Attempt {
  id: string;
  amount: string;
  /** An id is used again if the provider has no record of it. This then differs. */
  sentAt: number;
  notifyUrl: string;
}

export type ProviderParts = Pick<Foundation, 'clock' | 'chance'>;

export type Purpose = 'start' | 'close' | 'refund' | 'poll';
/** An adapter awaits this before each call that it makes. */
export type Pace = (call: 'read' | 'write') => Promise<void>;
export type Failure = 'limited' | 'refused' | 'unclear';

/** Each method that calls the provider is harmless to repeat, and rejects if the provider is away or refuses. */
export interface Provider {
  /** Gives the calls a second that each purpose may make. Together they must fit the provider's limits. */
  shares: Record<Purpose, { read: number; write: number }>;
  /** Whether one payment serves every device, and can be asked for again with no parameters. */
  hasOnePage: boolean;
  /** The provider stops repeating a notification once it gets this. */
  acknowledgement: string;
  /** Says why the provider cannot take this amount, if it cannot. */
  faultIn(amount: string, currency: string): string | undefined;
  failureOf(error: unknown): Failure;
  /** Throws if the notification is not the provider's. */
  readNotification(body: string, headers: IncomingHttpHeaders): Notification;
  start(checkout: Checkout, pace: Pace): Promise<PaymentStart & { providerId?: string }>;
  ask(payment: Payment, pace: Pace): Promise<Report>;
  /** Says what the payment is instead, if it cannot be closed. */
  close(payment: Payment, pace: Pace, now: number): Promise<Report>;
  /** This makes one call, which has been paced before its attempt was stored. */
  refund(payment: Payment, attempt: Attempt): Promise<ReversalReport>;
  listRefunds(payment: Payment, known: Reversal[], pace: Pace): Promise<ReversalReport[]>;
  /** Asks for whatever else may have happened to a paid payment, such as a dispute. */
  askAfter(payment: Payment, hasRefunds: boolean, pace: Pace): Promise<News>;
  /** Gives a page of the payments that were begun between two times and then made. Only Stripe has such a list. */
  listPaid?(
    page: { from: number; to: number; after?: string | undefined },
    pace: Pace,
  ): Promise<{ paid: Notification[]; next: string | undefined }>;
}

export function failureOfStatus(status: unknown): Failure {
  if (status === 429) return 'limited';
  // A conflict or a time-out means that the same request may still be at work.
  return typeof status === 'number' && status >= 400 && status < 500 && status !== 408 && status !== 409
    ? 'refused'
    : 'unclear';
}

export const faultOf = (error: unknown) =>
  messageOf(error)
    .replace(/\p{Cc}/gu, ' ')
    .slice(0, MAX_FAULT_LENGTH);

/** For a provider that lists no refunds: asks for each unfinished attempt, and then for the next ids until one is unknown. */
export async function findAttempts(
  payment: Payment,
  known: Reversal[],
  read: (id: string) => Promise<ReversalReport | undefined>,
): Promise<ReversalReport[]> {
  const found: ReversalReport[] = [];
  const unfinished = known.flatMap(({ id, state }) => (id && (state === 'sent' || state === 'pending') ? id : []));
  for (const id of unfinished) found.push(...[await read(id)].filter((report) => report !== undefined));
  for (let number = countAttempts(known) + 1; number <= MAX_ATTEMPTS; number++) {
    const report = await read(attemptIdOf(payment, number));
    if (!report) break;
    found.push(report);
  }
  return found;
}

export const MAX_ATTEMPTS = 100;

export const faultInYuan = (_amount: string, currency: string) =>
  currency === 'CNY' ? undefined : `takes only CNY, not ${currency}`;

/** Alipay and WeChat Pay want a deadline that is at least a minute away, and the same in every start of a payment. */
export const deadlineOf = ({ createdAt, expiresAt }: Payment) => Math.max(expiresAt, createdAt + 90_000);
export const deadlineInBeijing = (payment: Payment) => formatTime(deadlineOf(payment) + 8 * 3_600_000).slice(0, 19);
