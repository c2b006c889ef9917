import { useState } from 'preact/hooks';
import { refusalCodeOf } from '../../../src/client/retry.ts';
import { addressRulesOf } from '../../../src/contract/address-rules.ts';
import type { FoundOrder, OrderPage } from '../../../src/contract/admin-views.ts';
import { contactFieldsOf } from '../../../src/contract/details-form.ts';
import type { StoredSale } from '../../../src/contract/sale-document.ts';
import { destinationsOf } from '../../../src/contract/shipping.ts';
import { tidyText } from '../../../src/contract/typed-text.ts';
import { countriesOf } from '../../shared/countries.ts';
import { localStore } from '../../shared/storage.ts';
import { useAdmin, useRead } from '../api.ts';
import { ask } from '../ask.tsx';
import { queryOf } from '../pages.tsx';
import { Field, Outcome, Step, usePrice } from '../parts.tsx';
import { readUrl } from '../typed.ts';
import { useWords } from '../words.ts';

export interface OrderStepProps {
  order: FoundOrder;
  onEnd(): void;
}

const filled = (values: Record<string, string | undefined>) => Object.fromEntries(queryOf(values));

export function MarkPaid({ order, onEnd }: OrderStepProps) {
  const t = useWords();
  const admin = useAdmin();
  const price = usePrice();
  async function markPaid(values: Record<string, string>) {
    const reference = tidyText(values.reference ?? '');
    if (!reference) throw new Error(t.needsReference);
    const { orders } = await admin.call<OrderPage>('GET', `/v1/admin/orders?${queryOf({ q: reference })}`);
    const twin = orders.find(
      (other) => other.id !== order.id && other.paymentReference?.toLowerCase() === reference.toLowerCase(),
    );
    if (twin && !(await ask(t.ask.sameReference(twin.number ?? twin.id), t))) return;
    await admin.call('POST', `/v1/shop/orders/${order.id}/pay`, { json: { reference } });
  }
  return (
    <Step label={t.orders.hasPaid(price(order.total, order.currency))} onSubmit={markPaid} onEnd={onEnd}>
      <Field label={t.orders.reference} name="reference" />
    </Step>
  );
}

export function MarkShipped({ order: { id, shipment }, onEnd }: OrderStepProps) {
  const t = useWords();
  const admin = useAdmin();
  async function ship({ trackingUrl = '', ...values }: Record<string, string>) {
    localStore.set('carrier', values.carrier);
    const json = filled({ ...values, trackingUrl: trackingUrl.trim() && readUrl(trackingUrl, t) });
    await admin.call('PUT', `/v1/admin/orders/${id}/shipment`, { json });
  }
  const { fields } = t.shipping;
  return (
    <Step label={t.shipping.send} onSubmit={ship} onEnd={onEnd}>
      <Field
        label={fields.carrier}
        name="carrier"
        first={shipment ? shipment.carrier : localStore.get<string>('carrier')}
      />
      <Field label={fields.trackingNumber} name="trackingNumber" first={shipment?.trackingNumber} />
      <Field label={fields.trackingUrl} name="trackingUrl" first={shipment?.trackingUrl} />
    </Step>
  );
}

export function Correction({ order: { id, sale: saleId, details = {}, country: paidFor }, onEnd }: OrderStepProps) {
  const t = useWords();
  const admin = useAdmin();
  const stored = useRead<StoredSale>(`/v1/admin/sales/${saleId}`, 60_000);
  const [chosen, setChosen] = useState(details.address?.country ?? paidFor);
  const sale = stored.data;
  if (!sale) return <Outcome of={stored} />;
  const codes = [...new Set([chosen ?? [], destinationsOf(sale)].flat())];
  const country = chosen ?? codes[0];
  const [contactFields, addressFields] = [
    contactFieldsOf(sale, country),
    country ? addressRulesOf(country).fields : [],
  ];
  const { questions = [] } = sale;

  async function correct(values: Record<string, string>) {
    const partsIn = (fields: [string, boolean][]) =>
      filled(Object.fromEntries(fields.map(([name]) => [name, values[name]])));
    const answers = questions
      .map(({ label }, index) => ({ label, answer: values[index]?.trim() }))
      .filter(({ answer }) => answer);
    const json = { ...partsIn(contactFields), address: country && { country, ...partsIn(addressFields) }, answers };
    await admin.call('PUT', `/v1/admin/orders/${id}/details`, { json }).catch((error) => {
      const named = Object.entries(t.details).find(([name]) =>
        new RegExp(`^(address\\.)?${name}\\b`).test(error.message),
      );
      throw named && refusalCodeOf(error) === 'invalid_request' ? new Error(t.orders.check(named[1])) : error;
    });
  }

  return (
    <Step label={t.save} onSubmit={correct} onEnd={onEnd}>
      {country && (
        <label>
          {t.details.country}
          <select value={country} onChange={(event) => setChosen(event.currentTarget.value)}>
            {countriesOf(codes, t.locale).map(({ code, name }) => (
              <option key={code} value={code}>
                {name}
              </option>
            ))}
          </select>
        </label>
      )}
      {[...contactFields, ...addressFields].map(([name, isRequired]) => (
        <Field
          key={name}
          label={t.details[name]}
          name={name}
          first={{ ...details, ...details.address }[name]}
          required={isRequired}
        />
      ))}
      {questions.map(({ label, required, choices }, index) => (
        <Field
          key={label}
          label={label}
          name={String(index)}
          required={required}
          first={details.answers?.find((answer) => answer.label === label)?.answer}
          choices={choices && Object.fromEntries(['', ...choices].map((choice) => [choice, choice]))}
        />
      ))}
    </Step>
  );
}
