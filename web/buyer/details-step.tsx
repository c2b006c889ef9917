import type { ComponentChildren } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import type { AddressField } from '../../src/contract/address-rules.ts';
import { addressRulesOf, readPostalCode } from '../../src/contract/address-rules.ts';
import { describeDetails } from '../../src/contract/describe-details.ts';
import type { Details } from '../../src/contract/details.ts';
import type { ContactField } from '../../src/contract/details-form.ts';
import { contactFieldsOf } from '../../src/contract/details-form.ts';
import type { PublicSale } from '../../src/contract/sale-document.ts';
import { destinationsFor } from '../../src/contract/shipping.ts';
import type { OrderView } from '../../src/contract/views.ts';
import { countriesOf } from '../shared/countries.ts';
import { EMAIL_INPUT } from '../shared/email-input.ts';
import { Complaint, useSubmission } from './forms.tsx';
import { useReading } from './use-reading.ts';
import type { SignedIn } from './use-session.ts';
import { useWords } from './words.ts';

const INPUTS = {
  name: { autocomplete: 'name', maxLength: 100 },
  email: { autocomplete: 'email', maxLength: 200, ...EMAIL_INPUT },
  phone: { autocomplete: 'tel', maxLength: 40, type: 'tel' },
  region: { autocomplete: 'address-level1', maxLength: 100 },
  city: { autocomplete: 'address-level2', maxLength: 100 },
  district: { autocomplete: 'address-level3', maxLength: 100 },
  street: { autocomplete: 'street-address', maxLength: 300 },
  postalCode: { autocomplete: 'postal-code', maxLength: 20 },
} as const;

interface DetailsStepProps {
  order: OrderView;
  sale: PublicSale;
  buyer: SignedIn;
  children: ComponentChildren;
}

/** Asks a winner for what the sale needs, and shows `children` once it has been given. */
export function DetailsStep({ order, sale, buyer: { client, email, phone }, children }: DetailsStepProps) {
  const words = useWords();
  const read = () => client.details(order.id, { patienceMs: 0 });
  const [{ value: given, state }, setGiven] = useReading(read, [order.id, order.state, order.shipment?.shippedAt]);
  const [isChanging, setChanging] = useState(false);

  if (given === undefined)
    return <p class="fine">{state === 'failed' ? words.cannotReadDetails : words.step.sending}</p>;
  const isHeld = order.state === 'held';
  if (!given || (isChanging && isHeld)) {
    const save = (details: Details) =>
      client.giveDetails(order.id, details).then((stored) => {
        setGiven(stored);
        setChanging(false);
      });
    return <DetailsForm sale={sale} order={order} first={given ?? { email, phone }} onSave={save} />;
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
  order,
  first,
  onSave,
}: {
  sale: PublicSale;
  order: OrderView;
  first: Details;
  onSave(details: Details): Promise<unknown>;
}) {
  const words = useWords();
  const form = useSubmission({ invalid_request: 'bad_details', wrong_state: 'cannot_pay' });
  const { questions = [] } = sale;
  const codes = destinationsFor(sale, order, order.shippingFee ?? '0');
  const countries = countriesOf(codes, words.locale);
  const likely = codes.find((code) => navigator.language.toUpperCase().endsWith(`-${code}`)) ?? codes[0];
  const [country, setCountry] = useState(first.address?.country ?? order.country ?? likely);
  const contactFields = contactFieldsOf(sale, country);
  const addressFields = country ? addressRulesOf(country).fields : [];
  // The lists are large, and only China needs them. If they do not come, the parts can be typed.
  const [lists, setLists] = useState<typeof import('./china-regions.tsx') | 'failed'>();
  useEffect(() => {
    if (country === 'CN') import('./china-regions.tsx').then(setLists, () => setLists('failed'));
  }, [country]);
  const isPicked = ([name]: [AddressField, boolean]) =>
    country === 'CN' && lists !== 'failed' && ['region', 'city', 'district'].includes(name);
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
        required={isRequired}
        {...INPUTS[name]}
        {...(name === 'postalCode' && country && postalCodeCheckOf(country))}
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
      {contactFields.map(field)}
      {country === 'CN' && typeof lists === 'object' && (
        <lists.ChinaRegions first={first.address?.country === 'CN' ? first.address : undefined} />
      )}
      {addressFields.filter((each) => !isPicked(each)).map(field)}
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

/** Mends a postal code as the server would, so that the browser points at the field only when the server would refuse it. */
function postalCodeCheckOf(country: string) {
  const { pattern, example } = addressRulesOf(country).postalCode ?? {};
  const mend = ({ currentTarget: input }: { currentTarget: HTMLInputElement }) => {
    input.value = readPostalCode(input.value, country) ?? input.value;
  };
  return { pattern, placeholder: example, title: example, onChange: mend };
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
