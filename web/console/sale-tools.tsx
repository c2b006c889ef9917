import type { StoredSale } from '../../src/contract/sale-document.ts';
import { useAction, useAdmin } from './api.ts';
import { OWN_ZONE } from './own-zone.ts';
import { Card, Field, Form, Outcome } from './parts.tsx';
import { idFrom, randomTag, readTime } from './typed.ts';
import { useWords } from './words.ts';

export function CopySale({ sale }: { sale: StoredSale }) {
  const t = useWords();
  const admin = useAdmin();
  const action = useAction();
  const zone = sale.timeZone ?? OWN_ZONE;
  const copy = ({ opensAt = '' }: Record<string, string>) =>
    action.run(async () => {
      const json = { id: idFrom(sale.name, randomTag()), opensAt: readTime(opensAt, zone, t) };
      await admin.call('POST', `/v1/admin/sales/${sale.id}/copies`, { json });
      location.assign(`#/sales/${json.id}/edit`);
    });
  return (
    <Card title={t.life.copyTitle}>
      <p class="fine">{t.life.copyHint}</p>
      <Form onSubmit={copy}>
        <Field label={t.life.copyOpens(zone)} name="opensAt" type="datetime-local" required />
        <button type="submit">{t.life.copy}</button>
      </Form>
      <Outcome of={action} />
    </Card>
  );
}

export function EmbedTag({ sale }: { sale: string }) {
  const t = useWords();
  return (
    <Card title={t.life.embedTitle}>
      <p class="fine">{t.life.embedHint}</p>
      <code>{`<script src="${location.origin}/embed.js" data-sale="${sale}" async></script>`}</code>
    </Card>
  );
}
