import type { UploadOptions } from '../../src/client/admin.ts';
import { useAction, useAdmin } from './api.ts';
import { Button, Card, Outcome } from './parts.tsx';
import { Upload } from './upload.tsx';
import { useWords } from './words.ts';

export function ItemImport({ sale, onDone }: { sale: string; onDone(): void }) {
  const t = useWords();
  const admin = useAdmin();
  async function send(file: Blob, options: UploadOptions) {
    const { added, updated, changes, preview } = await admin.importItems(sale, file, options);
    return { preview, lines: [t.itemCounts(added, updated), ...changes] };
  }
  return (
    <Card title={t.importItems}>
      <p class="fine">{t.itemColumns}</p>
      <Upload fields={t.fileFields} send={send} onDone={onDone} />
    </Card>
  );
}

export function OrderExport({ sale }: { sale: string }) {
  const t = useWords();
  const admin = useAdmin();
  const action = useAction();
  async function download() {
    const href = URL.createObjectURL(await (await admin.exportOrders(sale, { excel: true })).blob());
    Object.assign(document.createElement('a'), { href, download: `${sale}-orders.csv` }).click();
    URL.revokeObjectURL(href);
  }
  return (
    <Card title={t.exportOrders}>
      <p>
        <Button onClick={() => action.run(download)}>{action.isBusy ? '…' : t.download}</Button>
      </p>
      <Outcome of={action} />
    </Card>
  );
}
