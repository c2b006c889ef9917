import { hash, randomBytes } from 'node:crypto';
import { setTimeout } from 'node:timers/promises';
import { AdminClient } from '../client/admin.ts';
import { BuyerClient } from '../client/buyer.ts';
import { FlashgateError } from '../client/http.ts';
import { withJitter, withRetries } from '../client/retry.ts';
import { Visitor } from '../client/visitor.ts';
import { watch } from '../client/watch.ts';
import type { SiteDocument } from '../contract/site.ts';
import { VISITOR_PREFIX } from '../contract/site-rules.ts';
import { formatTime } from '../contract/time.ts';
import type { PlaceView } from '../contract/views.ts';
import { ticketOf } from '../line/draw.ts';
import { type Admitted, judgeSite, type SiteReport } from './judge-site.ts';
import { Observations } from './observations.ts';
import { addressOf, headStartMs, type Plan } from './plan.ts';
import { JUDGING_MS, LEAD_MS, type Target, type Watcher } from './rehearse.ts';
import { Timers } from './timers.ts';
import { type Sender, Transport } from './transport.ts';

export type SitePlan = Pick<Plan, 'buyers' | 'rushSeconds' | 'maxSeconds' | 'seed'> & {
  admitPerMinute: number;
  absentPercent: number;
};

interface Context {
  url: string;
  id: string;
  transport: Transport;
  timers: Timers;
}

function visitorFor({ url, id, transport }: Context, sender: Sender): Visitor {
  async function ask<View>(method: string, route: string, json?: string): Promise<View> {
    const answer = await transport.ask<View>(sender, method, route, json);
    if (typeof answer === 'string') throw new FlashgateError(answer as FlashgateError['code'], answer);
    return answer;
  }
  const room = `/v1/sales/${id}/room`;
  const joinWithChallenge = () =>
    new BuyerClient({ url, sale: id, token: sender.token, fetch: transport.fetchFor(sender) }).join({ patienceMs: 0 });
  return new Visitor({
    join: () =>
      ask<PlaceView>('POST', room, '{}').catch((error) =>
        error.code === 'challenge_required' ? joinWithChallenge() : Promise.reject(error),
      ),
    redeem: () => ask('POST', `/v1/sites/${id}/tickets`, '{}'),
    readPlace: () => ask('GET', room),
    readExclusions: (initial) => ask('GET', `/v1/sales/${id}/exclusions/${initial}`),
    workOutTicket: async (key, entrant) => ticketOf(key, entrant),
  });
}

/** Waits as the page does. An absent visitor leaves as soon as they have a place. */
async function visit(context: Context, sender: Sender, isAbsent: boolean): Promise<Admitted | undefined> {
  const { id, transport, timers } = context;
  const visitor = visitorFor(context, sender);
  let longestPauseSeconds = 0;
  for await (const status of watch({
    poll: () => transport.status(sender, `/v1/sales/${id}/status`),
    sleep: (ms) => timers.until(performance.now() + withJitter(ms)).then(() => !timers.isStopped),
    waiter: () => visitor,
  })) {
    longestPauseSeconds = Math.max(longestPauseSeconds, (status && visitor.pauseSeconds(status)) ?? 0);
    const { url, view, ticket } = visitor;
    const rank = view?.isDrawn && ticket ? { ticket } : { place: view?.place ?? 0 };
    if (url) return { rank, at: performance.now(), longestPauseSeconds };
    if (view && isAbsent) break;
  }
  return undefined;
}

/** Drives a crowd through a queue of its own, whose site does not exist. So only Flashgate is loaded. */
export async function rehearseSite(target: Target, plan: SitePlan, { say }: Watcher): Promise<SiteReport> {
  const { url } = target;
  const { buyers, admitPerMinute, rushSeconds, maxSeconds } = plan;
  const admin = new AdminClient(target);
  const id = `rehearsal-${randomBytes(4).toString('hex')}`;
  const earlyMs = headStartMs({ entry: 'room', rushSeconds });
  const opensAt = performance.now() + LEAD_MS + earlyMs;
  const opensThere = Math.round(
    Date.now() + LEAD_MS + earlyMs + (await new BuyerClient({ url, sale: id }).clockOffsetMs()),
  );
  const json: SiteDocument = {
    name: 'Rehearsal',
    rehearsal: true,
    origins: ['https://site.invalid'],
    opensAt: formatTime(opensThere),
    closesAt: formatTime(opensThere + maxSeconds * 1000 + JUDGING_MS),
    admitPerMinute,
  };
  await withRetries(() => admin.call('PUT', `/v1/admin/sites/${id}`, { json }));
  say(
    `Rehearsing in the queue ${id}: ${buyers} visitors, of whom ${plan.absentPercent}% leave, at ${admitPerMinute} a minute.`,
  );

  const observed = new Observations(opensAt);
  const transport = new Transport(
    url,
    target.trustsAddresses ?? false,
    { renew: async (_index, token) => token },
    observed,
  );
  const context = { url, id, transport, timers: new Timers() };
  const admitted: Admitted[] = [];
  let [present, inside] = [0, buyers];
  for (let index = 0; index < buyers; index++) {
    const dice = hash('sha256', `${plan.seed} ${index}`);
    const isAbsent = Number.parseInt(dice.slice(-4), 16) / 2 ** 16 < plan.absentPercent / 100;
    const sender = { index, address: addressOf(10, index), token: VISITOR_PREFIX + dice.slice(0, 32) };
    present += Number(!isAbsent);
    void context.timers
      .until(opensAt - earlyMs + (index / buyers) * rushSeconds * 1000)
      .then(() => visit(context, sender, isAbsent))
      .then((result) => result && !isAbsent && admitted.push(result))
      .finally(() => inside--);
  }
  while (inside > 0 && performance.now() < opensAt + maxSeconds * 1000) {
    await setTimeout(1000);
    say(`${observed.seconds.at(-2)?.requests ?? 0} requests/s; ${admitted.length} of ${present} let in`);
  }
  context.timers.stop();
  while (inside > 0) await setTimeout(50);
  transport.connections.close();
  return judgeSite(admitted, present, admitPerMinute, observed);
}
