import { useState } from 'preact/hooks';
import type { BuyerData, BuyerIds, Retention } from '../../src/contract/privacy.ts';
import { useAction, useAdmin, useRead } from './api.ts';
import { saveFile } from './files.tsx';
import { Button, Card, Field, Figures, Form, Outcome } from './parts.tsx';
import { Only } from './roles.tsx';
import { readCount } from './typed.ts';
import { useWords } from './words.ts';

const routeOf = (buyer: string) => `/v1/admin/buyers/${encodeURIComponent(buyer)}`;

const countsOf = ({ account, buyer: _buyer, buyers: _buyers, ...lists }: BuyerData) => ({
  account: account ? 1 : 0,
  ...Object.fromEntries(Object.entries(lists).map(([kind, list]) => [kind, list.length])),
});

export function Privacy() {
  return (
    <>
      <OneBuyer />
      <Only needs="owner">
        <RetentionForm />
      </Only>
    </>
  );
}

function OneBuyer() {
  const t = useWords();
  const admin = useAdmin();
  const action = useAction();
  const [found, setFound] = useState<BuyerData[]>([]);

  const lookUp = ({ buyer = '' }: Record<string, string>) =>
    action.run(async () => {
      setFound([]);
      const { buyers } = await admin.call<BuyerIds>('GET', `/v1/admin/buyers?q=${encodeURIComponent(buyer)}`);
      setFound(await Promise.all(buyers.map((id) => admin.call<BuyerData>('GET', routeOf(id)))));
      return buyers.length === 0 ? t.privacy.nothing : undefined;
    });

  const erase = (data: BuyerData) =>
    action.run(async () => {
      const { buyers } = await admin.call<BuyerIds>('DELETE', routeOf(data.buyer));
      setFound(found.filter(({ buyer }) => !buyers.includes(buyer)));
      return t.privacy.erased;
    }, t.privacy.askErase(data.buyer));

  return (
    <Card title={t.privacy.title}>
      <Form onSubmit={lookUp}>
        <Field label={t.privacy.who} name="buyer" required />
        <button type="submit">{t.entryActions.GET}</button>
      </Form>
      <Outcome of={action} />
      {found.map((data) => (
        <div key={data.buyer} class="wide">
          <h3>{data.buyer}</h3>
          <Figures
            figures={Object.entries(countsOf(data)).map(([kind, count]) => [Reflect.get(t.privacy.kinds, kind), count])}
          />
          <details>
            <summary class="link">{t.privacy.showAll}</summary>
            <pre>{JSON.stringify(data, null, 2)}</pre>
          </details>
          <p class="actions">
            <Button onClick={() => saveFile(new Blob([JSON.stringify(data, null, 2)]), 'buyer.json')}>
              {t.privacy.download}
            </Button>
            <Only needs="owner">
              <Button onClick={() => erase(data)}>{t.privacy.erase}</Button>
            </Only>
          </p>
        </div>
      ))}
    </Card>
  );
}

function RetentionForm() {
  const t = useWords();
  const admin = useAdmin();
  const stored = useRead<Retention>('/v1/admin/retention');
  const action = useAction(stored.reload);
  const save = ({ days = '' }: Record<string, string>) =>
    action.run(
      async () => {
        const keepDays = days.trim() ? readCount(days.trim(), t) : null;
        await admin.call('PUT', '/v1/admin/retention', { json: { keepDays } });
        return t.saved;
      },
      days.trim() ? t.privacy.askRetention(days.trim()) : undefined,
    );
  return (
    <Card title={t.privacy.retention}>
      <p class="fine">{t.privacy.retentionHint}</p>
      {stored.data && (
        <Form key={stored.data.keepDays} onSubmit={save}>
          <Field label={t.privacy.days} name="days" first={stored.data.keepDays ?? ''} />
          <button type="submit">{t.save}</button>
        </Form>
      )}
      <Outcome of={action} />
    </Card>
  );
}
