import { setTimeout } from 'node:timers/promises';
import type { RehearsalContext } from './buyer.ts';
import { Visit } from './buyer.ts';
import { partsOf } from './plan.ts';
import type { SimulatedTokens } from './tokens.ts';

/**
 * Lets the buyers arrive on their own clock, whether or not the server keeps up. It resolves when every person has
 * left or the time is up, and then stops the bots.
 */
export async function driveCrowd(
  context: RehearsalContext,
  tokens: SimulatedTokens,
  opensAt: number,
  say: (line: string) => void,
): Promise<void> {
  const { plan, timers, observed } = context;
  const inside = { people: 0, bots: 0 };
  let fault: unknown;

  async function arrive(): Promise<void> {
    let [index, dueAt] = [0, 0];
    for (const part of partsOf(plan)) {
      if (opensAt + part.arrivesAfterMs > dueAt) dueAt = await timers.until(opensAt + part.arrivesAfterMs);
      if (timers.isStopped) return;
      const sender = {
        index,
        address: part.address,
        token: await tokens.of(index++),
      };
      const group = part.kind === 'bot' ? 'bots' : 'people';
      inside[group]++;
      void new Visit(context, part, sender)
        .play()
        .catch((error) => (fault ??= error))
        .finally(() => inside[group]--);
    }
  }

  let haveAllArrived = false;
  const arrivals = arrive().then(
    () => (haveAllArrived = true),
    (error) => (fault ??= error),
  );
  const isOver = () => haveAllArrived && inside.people === 0 && (inside.bots === 0 || observed.unitsPaid >= plan.stock);
  for (const deadline = opensAt + plan.maxSeconds * 1000; !fault && !isOver() && performance.now() < deadline; ) {
    await setTimeout(1000);
    const { requests = 0, refusals = 0 } = observed.seconds.at(-2) ?? {};
    const second = String(observed.seconds.length).padStart(4);
    say(
      `${second} s  ${requests} requests/s, ${refusals} refused; ${observed.wins.size} won, ${observed.unitsPaid} of ${plan.stock} paid`,
    );
  }
  timers.stop();
  await arrivals;
  while (inside.people + inside.bots > 0) await setTimeout(50);
  if (fault) throw fault;
}
