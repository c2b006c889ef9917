import { useState } from 'preact/hooks';
import type { UploadOptions } from '../../src/client/admin.ts';
import { useAction, useAdmin } from './api.ts';
import { Button, Card, Field, Form, Outcome } from './parts.tsx';
import { useWords } from './words.ts';

const CHARSETS = { 'utf-8': 'UTF-8 / UTF-16', gbk: 'GBK', big5: 'Big5', 'windows-1252': 'Windows-1252' };

interface UploadProps {
  /** Gives lines that say what changes. */
  send(file: File, options: UploadOptions): Promise<string[]>;
  onDone(): void;
}

/** A file is imported only after its preview has been shown. */
export function Upload({ send, onDone }: UploadProps) {
  const [t, action] = [useWords(), useAction()];
  const [preview, setPreview] = useState<{ file: File; charset?: string; lines: string[] }>();
  const showPreview = (values: Record<string, unknown>) =>
    action.run(async () => {
      const { file, charset } = values as { file: File; charset: string };
      setPreview(undefined);
      setPreview({ file, charset, lines: await send(file, { charset, preview: true }) });
    });
  async function importFile() {
    if (preview) await send(preview.file, { charset: preview.charset });
    setPreview(undefined);
    onDone();
    return t.imported;
  }
  return (
    <>
      <Form onSubmit={showPreview}>
        <label>
          {t.file}
          <input type="file" name="file" required onChange={() => setPreview(undefined)} />
        </label>
        <Field label={t.charset} name="charset" choices={CHARSETS} />
        <button type="submit">{t.preview}</button>
      </Form>
      {preview && (
        <div class="preview">
          <pre>{preview.lines.join('\n')}</pre>
          <button type="button" class="main" onClick={() => action.run(importFile)}>
            {t.import}
          </button>
        </div>
      )}
      <Outcome of={action} />
    </>
  );
}

export function ItemImport({ sale, onDone }: { sale: string; onDone(): void }) {
  const [t, admin] = [useWords(), useAdmin()];
  async function send(file: File, options: UploadOptions) {
    const { added, updated, changes } = await admin.importItems(sale, file, options);
    return [t.itemCounts(added, updated), ...changes];
  }
  return (
    <Card title={t.importItems}>
      <p class="fine">{t.itemColumns}</p>
      <Upload send={send} onDone={onDone} />
    </Card>
  );
}

export function OrderExport({ sale }: { sale: string }) {
  const [t, admin, action] = [useWords(), useAdmin(), useAction()];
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
