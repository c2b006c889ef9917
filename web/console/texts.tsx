import { ADDRESS_TABLE } from '../../src/contract/address-table.ts';
import type { TextSettings, TextsView } from '../../src/contract/mail.ts';
import { countriesOf } from '../shared/countries.ts';
import { useAction, useAdmin, useRead } from './api.ts';
import { Card, Field, Form, Outcome } from './parts.tsx';
import { Only } from './roles.tsx';
import { explain } from './sign-in.tsx';
import { readCount } from './typed.ts';
import { useWords } from './words.ts';

const ROUTE = '/v1/admin/texts';

export function Texts() {
  const t = useWords();
  const admin = useAdmin();
  const read = useRead<TextsView>(ROUTE);
  const [saving, testing] = [useAction(), useAction(read.reload)];
  if (!read.data) return <Outcome of={read} />;
  const { countries, perDay, sentToday, isSetUp } = read.data;
  const others = countriesOf(Object.keys(ADDRESS_TABLE), t.locale).filter(({ code }) => !countries.includes(code));

  const save = (changes: () => Partial<TextSettings>) =>
    saving.run(async () => {
      read.show(await admin.call('PUT', ROUTE, { json: { countries, perDay, ...changes() } }));
      return t.saved;
    });
  async function test(json: Record<string, string>) {
    const sending = admin.call<{ isSent: boolean; result: string }>('POST', `${ROUTE}/tests`, { json });
    const { isSent, result } = await sending.catch(explain('invalid_request', t.texts.badNumber));
    if (!isSent) throw new Error(`${t.texts.notSent} ${result}`);
    return t.texts.sent;
  }

  return (
    <Card title={t.sections.texts}>
      <p>{isSetUp ? t.texts.sentToday(sentToday, perDay) : t.form.notSetUp}</p>
      <p class="fine">{t.texts.hint}</p>
      <Only needs="owner">
        <p class="actions">
          {countriesOf(countries, t.locale).map(({ code, name }) => (
            <button
              key={code}
              type="button"
              aria-label={`${t.remove}: ${name}`}
              onClick={() => save(() => ({ countries: countries.filter((other) => other !== code) }))}
            >
              {name} ×
            </button>
          ))}
        </p>
        <Form
          key={countries.join()}
          onSubmit={({ country, most = '' }) =>
            save(() => ({ perDay: readCount(most, t), countries: [...countries, ...(country ? [country] : [])] }))
          }
        >
          <Field
            label={t.texts.addCountry}
            name="country"
            choices={{ '': t.form.choose, ...Object.fromEntries(others.map(({ code, name }) => [code, name])) }}
          />
          <Field label={t.texts.perDay} name="most" first={perDay} />
          <button type="submit" class="main">
            {t.save}
          </button>
        </Form>
        <Outcome of={saving} />
      </Only>
      {isSetUp && (
        <Form onSubmit={(values) => testing.run(() => test(values))}>
          <Field label={t.details.phone} name="phone" required />
          <button type="submit">{t.texts.test}</button>
        </Form>
      )}
      <Outcome of={testing} />
    </Card>
  );
}
