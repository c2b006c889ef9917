import { useEffect, useState } from 'preact/hooks';
import type { PublicSale } from '../../src/contract/sale-document.ts';
import type { Shop } from '../../src/contract/storefront.ts';
import { sessionStore } from '../shared/storage.ts';
import type { Lines } from './basket.ts';
import { BuyerPanel } from './buyer-panel.tsx';
import { SaleLayout } from './sale-layout.tsx';
import { useSale } from './use-sale.ts';
import { useSession } from './use-session.ts';

interface Props {
  first: PublicSale;
  look: Shop;
  apiUrl: string;
}

export function SalePage({ first, look, apiUrl }: Props) {
  const [picked, setPicked] = useState<Lines>([]);
  const live = useSale(first, apiUrl, picked);
  const { sale } = live;
  const controls = useSession(sale, apiUrl, live.now);
  const { session } = controls;

  // What was picked outlasts the trip to the shop's log-in.
  const pickedKey = `${sale.id}:picked`;
  useEffect(() => setPicked(sessionStore.get<Lines>(pickedKey) ?? []), []);
  function pick(lines: Lines) {
    sessionStore.set(pickedKey, lines);
    setPicked(lines);
  }

  const shown = sale.items.find(({ sku }) => sale.items.length === 1 || picked.some((line) => line.sku === sku));
  return (
    <SaleLayout live={live} look={look} item={shown}>
      <BuyerPanel
        // Nothing of one buyer's stays when another signs in.
        key={session.state === 'signed_in' ? session.buyer : ''}
        live={live}
        controls={controls}
        apiUrl={apiUrl}
        look={look}
        picked={picked}
        onPick={pick}
      />
    </SaleLayout>
  );
}
