import type { ComponentChildren } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import type { BuyerClient } from '../../src/client/buyer.ts';
import type { Details } from '../../src/contract/details.ts';
import type { AddressField, ContactField } from '../../src/contract/details-form.ts';
import { addressFieldsOf, contactFieldsOf, describeDetails } from '../../src/contract/details-form.ts';
import type { PublicSale } from '../../src/contract/sale-document.ts';
import type { OrderView } from '../../src/contract/views.ts';
import { Complaint, useSubmission } from './forms.tsx';
import { useWords } from './words.ts';

const AUTOCOMPLETE = {
  name: 'name',
  email: 'email',
  phone: 'tel',
  region: 'address-level1',
  city: 'address-level2',
  district: 'address-level3',
  street: 'street-address',
  postalCode: 'postal-code',
};
const MAX_LENGTHS = {
  name: 100,
  email: 200,
  phone: 40,
  region: 100,
  city: 100,
  district: 100,
  street: 300,
  postalCode: 20,
};

interface Props {
  order: OrderView;
  sale: PublicSale;
  client: BuyerClient;
}

export function countriesOf({ shipTo = [] }: PublicSale, locale: string) {
  const names = new Intl.DisplayNames([locale], { type: 'region' });
  return shipTo.map((code) => ({ code, name: names.of(code) ?? code }));
}

/** Asks a winner for what the sale needs, and shows `children` once it has been given. */
export function DetailsStep({ order, sale, client, children }: Props & { children: ComponentChildren }) {
  const words = useWords();
  const [given, setGiven] = useState<Details | null>();
  const [isChanging, setChanging] = useState(false);
  useEffect(() => {
    client.details(order.id).then(setGiven, () => setGiven(null));
  }, [order.id, order.state]);

  if (given === undefined) return <p class="fine">{words.step.sending}</p>;
  const isHeld = order.state === 'held';
  if (!given || (isChanging && isHeld)) {
    const save = (details: Details) =>
      client.giveDetails(order.id, details).then((stored) => {
        setGiven(stored);
        setChanging(false);
      });
    return <DetailsForm sale={sale} first={given ?? {}} onSave={save} />;
  }
  return (
    <>
      <div class="line fine">
        <p class="prose">{describeDetails(given).join('\n')}</p>
        {isHeld && (
          <button type="button" class="link" onClick={() => setChanging(true)}>
            {words.details.change}
          </button>
        )}
      </div>
      {children}
    </>
  );
}

function DetailsForm({
  sale,
  first,
  onSave,
}: {
  sale: PublicSale;
  first: Details;
  onSave(details: Details): Promise<unknown>;
}) {
  const words = useWords();
  const form = useSubmission({ invalid_request: 'bad_details', wrong_state: 'cannot_pay' });
  const { questions = [] } = sale;
  const countries = countriesOf(sale, words.locale);
  const likely = countries.find(({ code }) => navigator.language.toUpperCase().endsWith(`-${code}`)) ?? countries[0];
  const [country, setCountry] = useState(first.address?.country ?? likely?.code);
  const contactFields = contactFieldsOf(sale, country);
  const addressFields = country ? addressFieldsOf(country) : [];
  const labelOf = (label: string, isRequired: boolean | undefined) =>
    isRequired ? label : words.details.optional(label);

  const submit = form.handle((values) => {
    const filled = (fields: [string, boolean][]) =>
      Object.fromEntries(fields.flatMap(([name]) => (values[name]?.trim() ? [[name, values[name]]] : [])));
    const answers = questions.map(({ label }, index) => ({ label, answer: values[`answer${index}`]?.trim() ?? '' }));
    const address = country ? { country, ...filled(addressFields) } : undefined;
    return onSave({ ...filled(contactFields), address, answers: answers.filter(({ answer }) => answer) });
  });

  const field = ([name, isRequired]: [ContactField | AddressField, boolean]) => (
    <label key={name}>
      {labelOf(words.details[name], isRequired)}
      <input
        name={name}
        type={(name === 'email' ? 'email' : name === 'phone' ? 'tel' : 'text') as 'text'}
        required={isRequired}
        maxLength={MAX_LENGTHS[name]}
        autocomplete={AUTOCOMPLETE[name]}
        defaultValue={{ ...first, ...first.address }[name]}
      />
    </label>
  );
  return (
    <form onSubmit={submit}>
      <h3>{words.details.title}</h3>
      {countries.length > 0 && (
        <label>
          {words.details.country}
          <select value={country} autocomplete="country" onChange={(event) => setCountry(event.currentTarget.value)}>
            {countries.map(({ code, name }) => (
              <option key={code} value={code}>
                {name}
              </option>
            ))}
          </select>
        </label>
      )}
      {[...contactFields, ...addressFields].map(field)}
      {questions.map((question, index) => (
        <Answer
          key={question.label}
          name={`answer${index}`}
          question={question}
          label={labelOf(question.label, question.required)}
          first={first.answers?.find(({ label }) => label === question.label)?.answer}
        />
      ))}
      <Complaint cause={form.cause} />
      <button type="submit" class="primary" aria-disabled={form.isBusy}>
        {words.details.save}
      </button>
    </form>
  );
}

interface AnswerProps {
  name: string;
  label: string;
  question: NonNullable<PublicSale['questions']>[number];
  first: string | undefined;
}

function Answer({ name, label, question: { required, choices }, first = '' }: AnswerProps) {
  const [answer, setAnswer] = useState(first);
  const shared = {
    name,
    required,
    value: answer,
    onInput: (event: Event) => setAnswer((event.target as HTMLInputElement).value),
  };
  return (
    // biome-ignore lint/a11y/noLabelWithoutControl: the control is inside
    <label>
      {label}
      {choices ? (
        <select {...shared}>
          {['', ...choices].map((choice) => (
            <option key={choice}>{choice}</option>
          ))}
        </select>
      ) : (
        <input {...shared} maxLength={500} />
      )}
    </label>
  );
}
