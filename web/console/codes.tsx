import type { UploadOptions } from '../../src/client/index.ts';
import type { CodesView } from '../../src/contract/admin-views.ts';
import { useAction, useAdmin, useRead } from './api.ts';
import { saveFile } from './files.tsx';
import { Button, Card, Field, Form, Outcome } from './parts.tsx';
import { readCount } from './typed.ts';
import { Upload } from './upload.tsx';
import { useWords } from './words.ts';

/** These 32 leave out the letters and digits that people confuse. Twelve of them are 60 bits. */
const LETTERS = 'ABCDEFGHJKLMNPQRSTUVWXYZ23456789';
const MAX_CODES = 100_000;

function newCode(): string {
  const letters = [...crypto.getRandomValues(new Uint8Array(12))].map((byte) => LETTERS[byte % LETTERS.length]);
  return letters.join('').replace(/.{4}(?=.)/g, '$&-');
}

/** Manages a sale's presale codes. The server keeps only their hashes, so new ones are made here and saved as a file. */
export function Codes({ sale }: { sale: string }) {
  const t = useWords();
  const admin = useAdmin();
  const route = `/v1/admin/sales/${sale}/codes`;
  const codes = useRead<CodesView>(route, 5000);
  const action = useAction(codes.reload);
  const hasCodes = (codes.data?.count ?? 0) > 0;

  async function send(file: Blob, options: UploadOptions) {
    const { preview, count, uses } = await admin.importCodes(sale, file, options);
    return { preview, lines: [t.codes.toImport(count, uses)] };
  }

  async function generate(values: Record<string, string>) {
    const count = readCount(values.count?.trim() ?? '', t);
    const uses = readCount(values.uses?.trim() ?? '', t);
    if (count < 1 || count > MAX_CODES || uses < 1) throw new Error(t.codes.outOfRange);
    const file = new Blob(['code,uses\r\n', ...Array.from({ length: count }, () => `${newCode()},${uses}\r\n`)]);
    await admin.importCodes(sale, file);
    saveFile(file, `${sale}-codes.csv`);
    return t.codes.saved;
  }

  return (
    <Card title={t.codes.title}>
      <p class="actions">
        {codes.data && (hasCodes ? t.codes.counts(codes.data) : t.codes.none)}
        {hasCodes && (
          <Button onClick={() => action.run(() => admin.call('DELETE', route), t.codes.askRemove)}>
            {t.codes.remove}
          </Button>
        )}
      </p>
      <p class="fine">{t.codes.columns}</p>
      <Upload fields={t.codes.fields} send={send} onDone={codes.reload} />
      <Form onSubmit={(values) => action.run(() => generate(values), hasCodes ? t.codes.askReplace : t.codes.askStart)}>
        <Field label={t.codes.howMany} name="count" required />
        <Field label={t.codes.usesOfEach} name="uses" first="1" required />
        <button type="submit">{t.codes.generate}</button>
      </Form>
      <Outcome of={action} />
    </Card>
  );
}
