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
    return { preview, lines: [t.itemCounts(added, updated), ...changes], changesNothing: changes.length === 0 };
  }
  return (
    <Card title={t.importItems}>
      <p class="fine">{t.itemColumns}</p>
      <Upload fields={t.fileFields} send={send} onDone={onDone} />
    </Card>
  );
}

export function saveFile(file: Blob, name: string): void {
  const href = URL.createObjectURL(file);
  Object.assign(document.createElement('a'), { href, download: name }).click();
  URL.revokeObjectURL(href);
}

export function Download({ label, route, name }: { label: string; route: string; name: string }) {
  const admin = useAdmin();
  const action = useAction();
  return (
    <>
      <Button onClick={() => action.run(async () => saveFile(await (await admin.download(route)).blob(), name))}>
        {action.isBusy ? '…' : label}
      </Button>
      <Outcome of={action} />
    </>
  );
}
