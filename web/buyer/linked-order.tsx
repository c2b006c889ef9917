import { useEffect, useMemo, useState } from 'preact/hooks';
import { pause, refusalCodeOf } from '../../src/client/retry.ts';
import type { PublicSale } from '../../src/contract/sale-document.ts';
import type { OrderView } from '../../src/contract/views.ts';
import { localStore } from '../shared/storage.ts';
import { OrderCard } from './order-card.tsx';
import { buyerClient, claimsOf } from './token.ts';
import { useSale } from './use-sale.ts';
import { useWords } from './words.ts';

const FOLLOW_EVERY_MS = 2000;

/** Shows one order to a browser that has only a link to it. */
export function LinkedOrder({ first, apiUrl, link }: { first: PublicSale; apiUrl: string; link: string }) {
  const words = useWords();
  const live = useSale(first, apiUrl, []);
  const client = useMemo(() => buyerClient(apiUrl, first.id, link), []);
  const [order, setOrder] = useState<OrderView>();

  function dropLink() {
    localStore.set(`${first.id}:link`, undefined);
    location.reload();
  }
  async function follow() {
    for (const id = claimsOf(link)?.buyer ?? 'none'; ; await pause(FOLLOW_EVERY_MS))
      await client
        .order(id)
        .then(setOrder, (error) => ['unauthenticated', 'not_found'].includes(refusalCodeOf(error) ?? '') && dropLink());
  }
  useEffect(() => void follow(), []);

  return (
    <main>
      <div class="offer">
        <h1>{first.name}</h1>
        {order ? <OrderCard order={order} live={live} client={client} isLatest /> : <p>{words.step.sending}</p>}
        <button type="button" class="link" onClick={dropLink}>
          {words.toTheSale}
        </button>
      </div>
    </main>
  );
}
