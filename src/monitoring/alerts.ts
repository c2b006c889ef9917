import { randomUUID } from 'node:crypto';
import type { Alert } from '../contract/admin-views.ts';
import { formatTime } from '../contract/time.ts';
import { postWebhook } from '../events/post-webhook.ts';
import type { Audit } from '../orders/audit.ts';
import type { Clock } from '../platform/clock.ts';
import type { WebhookTarget } from '../platform/config.ts';
import { onOutage } from '../platform/errors.ts';
import type { Log } from '../platform/log.ts';
import type { Catalog } from '../sales/catalog.ts';
import type { MonitoringQueries } from './queries.ts';

export const ALERTS_EVERY_MS = 2000;
/** If this node has not checked for so long, another node has taken the job over. */
const STALE_AFTER_MS = 30_000;
const MAX_BACKLOG_SECONDS = 10;
const MAX_EVENT_AGE_SECONDS = 30;
const DELIVERIES_PAUSED =
  'The shop answered a webhook with 410 Gone. Events are kept, and none is sent until you send them again.';
/** Audits are rare, because each reads every order of its sale. */
const AUDIT_EVERY_MS = 30_000;

export interface AlertParts {
  queries: MonitoringQueries;
  catalog: Catalog;
  audit: Audit;
  receiver: WebhookTarget | undefined;
  clock: Clock;
  log: Log;
  liveSales(): Promise<{ id: string; revision: number }[]>;
  backlogSeconds(): Promise<number>;
  /** What only a node itself can see, gathered from all of them. */
  alertsOfNodes(): Promise<Alert[]>;
  isEssentialOnly(): Promise<boolean>;
}

type Finding = Omit<Alert, 'kind'>;

const keyOf = ({ kind, subject }: Alert) => `${kind} ${subject}`;

/** Looks for what an operator must know, and tells the log and the alert webhook when it starts and ends. */
export class Alerts {
  readonly #parts: AlertParts;
  readonly #told = new Map<string, Alert>();
  #active: Alert[] = [];
  #checkedAt = 0;
  #audits = new Map<string, { at: number; failures: number; problem: string }>();

  constructor(parts: AlertParts) {
    this.#parts = parts;
  }

  readonly active = (): Alert[] => (this.#parts.clock() - this.#checkedAt < STALE_AFTER_MS ? this.#active : []);

  async check(): Promise<void> {
    const { queries, backlogSeconds, clock, log } = this.#parts;
    const ofNodes = await this.#parts.alertsOfNodes();
    const when = (holds: boolean, detail: string): Finding[] => (holds ? [{ subject: '', detail }] : []);
    const checks: Record<Alert['kind'], () => Promise<Finding[]>> = {
      backlog: async () =>
        when(
          (await backlogSeconds()) > MAX_BACKLOG_SECONDS,
          `Purchases have been queued for over ${MAX_BACKLOG_SECONDS} seconds.`,
        ),
      drift: () => this.#drift(),
      dead_letters: async () =>
        when((await queries.listDeadLetters()).length > 0, 'Some purchases could not be recorded.'),
      deliveries: async () => {
        const health = await queries.readDeliveryHealth();
        return when(
          health !== 'well',
          health === 'paused' ? DELIVERIES_PAUSED : 'The shop is not taking its webhooks.',
        );
      },
      event_backlog: async () =>
        (await queries.readEventBacklogs(clock()))
          .filter(({ ageSeconds }) => ageSeconds > MAX_EVENT_AGE_SECONDS)
          .map(({ receiver, waiting }) => ({ subject: receiver, detail: `${waiting} events are waiting to be sent.` })),
      mail: async () => when(await queries.isMailStuck(), 'The mail server is not taking messages. They are kept.'),
      payments: async () =>
        (await queries.salesWithPaymentTrouble(clock())).map((subject) => ({
          subject,
          detail: 'A refund is failing, or no worker is set up for a provider.',
        })),
      outage: async () => ofNodes.filter(({ kind }) => kind === 'outage'),
      untrusted_proxy: async () => ofNodes.filter(({ kind }) => kind === 'untrusted_proxy'),
    };
    const found: Alert[] = [];
    for (const kind of Object.keys(checks) as Alert['kind'][]) {
      const asBefore = this.#active.filter((alert) => alert.kind === kind);
      for (const finding of await checks[kind]().catch(onOutage(asBefore))) found.push({ kind, ...finding });
    }
    const known = new Set(this.#active.map(keyOf));
    for (const alert of found) if (!known.has(keyOf(alert))) log.warn({ alert }, 'An alert is firing.');
    this.#active = found;
    this.#checkedAt = clock();
    await this.#tell();
  }

  /** Two audits in a row must fail, because a gate under repair fails one. */
  async #drift(): Promise<Finding[]> {
    const { catalog, audit, liveSales, isEssentialOnly, clock } = this.#parts;
    const fresh = { at: 0, failures: 0, problem: '' };
    this.#audits = new Map((await liveSales()).map(({ id }) => [id, this.#audits.get(id) ?? { ...fresh }]));
    for (const [id, last] of this.#audits) {
      const isDue = last.failures === 1 || clock() - last.at > AUDIT_EVERY_MS;
      const cached = isDue && !(await isEssentialOnly()) && (await catalog.get(id));
      if (!cached) continue;
      const [problem] = (await audit(cached.sale)).problems;
      Object.assign(last, { at: clock(), failures: problem ? last.failures + 1 : 0, problem });
    }
    return [...this.#audits]
      .filter(([, last]) => last.failures > 1)
      .map(([subject, last]) => ({ subject, detail: last.problem }));
  }

  /** What the receiver does not take is sent again after the next check. */
  async #tell(): Promise<void> {
    const { receiver, clock } = this.#parts;
    if (!receiver) return;
    const active = new Map(this.#active.map((alert) => [keyOf(alert), alert]));
    for (const [key, data] of new Map([...this.#told, ...active])) {
      if (active.has(key) && this.#told.has(key)) continue;
      const type = active.has(key) ? 'alert.firing' : 'alert.resolved';
      const body = JSON.stringify({ type, timestamp: formatTime(clock()), data });
      if (!(await postWebhook(receiver, `alert_${randomUUID()}`, body, clock())).isDelivered) return;
      if (active.has(key)) this.#told.set(key, data);
      else this.#told.delete(key);
    }
  }
}
