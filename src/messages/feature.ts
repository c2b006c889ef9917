import { buyerTagOf } from '../buyers/buyer-tag.ts';
import type { Channel, Contact } from '../buyers/contact.ts';
import type { Connections, Feature } from '../feature/feature.ts';
import type { NodesFeature } from '../nodes/feature.ts';
import { onOutage } from '../platform/errors.ts';
import { type Job, WHEN_WOKEN } from '../platform/scheduler.ts';
import { pagesOf } from '../platform/sql/store.ts';
import type { SettingsFeature } from '../settings/feature.ts';
import { queueAlerts } from './alerts.ts';
import { checkMessageSetup } from './check-setup.ts';
import type { Mailer } from './mailer.ts';
import type { MessageQueries } from './queries.ts';
import { messageRoutes, viewMessage } from './routes.ts';
import { Sender } from './sender.ts';
import { textRoutes } from './texts/routes.ts';
import { Texts } from './texts/texts.ts';
import { type WriterNeeds, writeMessage } from './write.ts';

const KEEP_MS = 7 * 86_400_000;

export interface MessagesFeature extends Feature {
  queueCode(saleId: string, contact: Contact): Promise<void>;
  texts: Texts;
}

interface Needs extends WriterNeeds {
  mailer?: Mailer;
  texter?: Mailer;
  settings: SettingsFeature;
  nodes: NodesFeature;
}

export function start(app: Needs, { main: queries, bulk }: Connections<MessageQueries>): MessagesFeature {
  const { config, clock } = app;
  const texts = new Texts({ ...app, queries });
  const mailers: [Channel, Mailer | undefined][] = [
    ['mail', app.mailer],
    ['text', app.texter && texts],
  ];
  const channels = mailers.flatMap(([channel, mailer]) =>
    mailer
      ? {
          channel,
          mailer,
          sender: new Sender({
            channel,
            queries,
            mailer,
            config,
            clock,
            write: (row, now) => writeMessage(app, queries, row, now),
          }),
        }
      : [],
  );
  const jobs = channels.flatMap(({ channel, sender }): Job[] => [
    // The feed is a job of its own, so that an urgent message reaches the queue however slow its server is.
    {
      name: `${channel} feed`,
      on: 'one worker',
      everyMs: 250,
      run: async () => (await queries.feedMessages(channel, clock.now())) || WHEN_WOKEN,
    },
    { name: channel, on: 'one worker', everyMs: 250, run: () => sender.turn() },
    {
      name: `old ${channel}`,
      on: 'one worker',
      everyMs: 600_000,
      run: () => queries.pruneMessages(clock.now() - KEEP_MS),
    },
  ]);
  const alertsOf = async (channel: Channel) => queueAlerts(channel, await bulk.readHeads(channel), clock.now());
  const erase = (rows: { id: string }[]) => queries.deleteMessages(rows.map(({ id }) => id));
  return {
    texts,
    queueCode: (saleId, contact) => queries.queueCode(saleId, contact, clock.now()),
    routes: {
      admin(api) {
        messageRoutes(api, queries, bulk, clock);
        textRoutes(api, texts, app.settings);
      },
    },
    jobs,
    checkSale: (_id, terms) => checkMessageSetup(terms, app.nodes.membership.hasMail(), texts),
    alertChecks: [() => alertsOf('mail'), ...(app.texter ? [() => alertsOf('text'), () => texts.alerts()] : [])],
    personalData: {
      find: async (clue) => (clue.kind === 'text' ? [] : bulk.findAccountsOfCodes(clue)),
      show: async (buyer) => ({ messages: (await bulk.messagesOfBuyer(buyerTagOf(buyer))).map(viewMessage) }),
      erase: async (buyer) => erase(await bulk.messagesOfBuyer(buyerTagOf(buyer))),
      async *eraseSale(saleId) {
        for await (const page of pagesOf(() => bulk.messagesOfSale(saleId))) yield erase(page);
      },
    },
    async stop() {
      for (const { sender, mailer } of channels) {
        await sender.stop().catch(onOutage(undefined));
        mailer.close();
      }
    },
  };
}
