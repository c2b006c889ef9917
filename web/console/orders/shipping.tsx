import { useState } from 'preact/hooks';
import type { UploadOptions } from '../../../src/client/admin.ts';
import type { Takings } from '../../../src/contract/admin-views.ts';
import { useAdmin, useRead } from '../api.ts';
import { Download } from '../files.tsx';
import { Button, Card } from '../parts.tsx';
import { Upload } from '../upload.tsx';
import { useWords } from '../words.ts';
import { OrderList } from './orders.tsx';
import { Slips, TO_SHIP } from './slips.tsx';

export function Shipping({ sale }: { sale: string }) {
  const t = useWords();
  const admin = useAdmin();
  const route = `/v1/admin/sales/${sale}`;
  const takings = useRead<Takings>(`${route}/takings`);
  const [showsSlips, setShowsSlips] = useState(false);

  async function send(file: Blob, options: UploadOptions) {
    const { shipped, unchanged, preview } = await admin.importShipments(sale, file, options);
    return { preview, lines: [t.shipping.counts(shipped, unchanged)] };
  }

  if (showsSlips) return <Slips route={`${route}/orders`} onEnd={() => setShowsSlips(false)} />;
  return (
    <>
      <Card title={t.shipping.toShip}>
        <p class="actions">
          {takings.data && <b>{t.shipping.parcels(takings.data.unshipped)}</b>}
          <Button onClick={() => setShowsSlips(true)}>{t.shipping.slips}</Button>
          <Download label={t.shipping.forCarrier} route={`${route}/parcels.csv`} name={`${sale}-parcels.csv`} />
          <Download label={t.download} route={`${route}/parcels.csv?excel=true`} name={`${sale}-parcels.csv`} />
        </p>
        <OrderList route={`${route}/orders`} query={TO_SHIP} />
      </Card>
      <Card title={t.shipping.importTitle}>
        <p class="fine">{t.shipping.importHint}</p>
        <Upload fields={t.shipping.fields} send={send} onDone={() => takings.reload()} />
      </Card>
    </>
  );
}
