import { useMemo } from 'preact/hooks';
import { ADDRESS_TABLE } from '../../../src/contract/address-table.ts';
import { EU } from '../../../src/contract/shipping.ts';
import { countriesOf } from '../../shared/countries.ts';
import { Button } from '../parts.tsx';
import { useWords } from '../words.ts';
import { Fault, Input, Part, replaced, Switch, Tick, useEditing } from './controls.tsx';
import type { Draft } from './draft.ts';

const MAX_QUESTIONS = 10;
const MAX_CHOICES = 50;

export function Delivery() {
  const t = useWords();
  const { draft, change } = useEditing();
  const { zones, questions } = draft;
  const addZone = () => change({ zones: [...zones, { countries: [], fee: '0' }] });
  return (
    <Part title={t.form.delivery}>
      <Tick {...t.form.ships} isOn={zones.length > 0} onChange={(isOn) => (isOn ? addZone() : change({ zones: [] }))} />
      {zones.length > 0 && (
        <div class="wide within">
          {zones.map((zone, index) => (
            <ShippingZone key={index} zone={zone} index={index} />
          ))}
          <p>
            <Button onClick={addZone}>{t.form.addZone}</Button>
          </p>
        </div>
      )}
      <Switch field="asksContact" />
      {questions.map((question, index) => (
        <Question key={index} question={question} index={index} />
      ))}
      {questions.length < MAX_QUESTIONS && (
        <Button onClick={() => change({ questions: [...questions, { label: '', required: false, choices: [] }] })}>
          {t.form.addQuestion}
        </Button>
      )}
    </Part>
  );
}

function ShippingZone({ zone, index }: { zone: Draft['zones'][number]; index: number }) {
  const t = useWords();
  const { draft, change } = useEditing();
  const replace = (changes?: Partial<typeof zone>) => change({ zones: replaced(draft.zones, index, changes) });
  const all = useMemo(
    () => [...countriesOf([EU], t.locale), ...countriesOf(Object.keys(ADDRESS_TABLE), t.locale)],
    [t],
  );
  const free = all.filter(({ code }) => !draft.zones.some(({ countries }) => countries.includes(code)));
  return (
    <div class="row">
      <Input
        field={`zone${index}.countries`}
        label={t.form.addCountry}
        row={index + 1}
        choices={[['', t.form.choose], ...free.map(({ code, name }): [string, string] => [code, name])]}
        value=""
        onInput={(code) => replace({ countries: [...zone.countries, code] })}
      />
      <Input
        field={`zone${index}.fee`}
        label={t.fields.shippingFee}
        row={index + 1}
        kind="price"
        value={zone.fee}
        onInput={(fee) => replace({ fee })}
      />
      {draft.zones.length > 1 && <Button onClick={() => replace()}>{t.remove}</Button>}
      <p class="wide actions">
        {countriesOf(zone.countries, t.locale).map(({ code, name }) => (
          <button
            key={code}
            type="button"
            aria-label={`${t.remove}: ${name}`}
            onClick={() => replace({ countries: zone.countries.filter((other) => other !== code) })}
          >
            {name} ×
          </button>
        ))}
      </p>
    </div>
  );
}

function Question({ question, index }: { question: Draft['questions'][number]; index: number }) {
  const t = useWords();
  const { draft, change } = useEditing();
  const replace = (changes?: Partial<typeof question>) =>
    change({ questions: replaced(draft.questions, index, changes) });
  // There is always one empty field more, for the next answer.
  const choices = question.choices.at(-1) === '' ? question.choices : [...question.choices, ''].slice(0, MAX_CHOICES);
  return (
    <div class="wide row">
      <Input
        field={`question${index}.label`}
        label={t.form.question}
        row={index + 1}
        value={question.label}
        onInput={(label) => replace({ label })}
      />
      {choices.map((choice, at) => (
        <Input
          key={at}
          field=""
          label={t.form.answer(at + 1)}
          hint={at === 0 && !choice ? t.form.answerHint : undefined}
          value={choice}
          onInput={(typed) => replace({ choices: choices.with(at, typed) })}
        />
      ))}
      <Fault field={`question${index}.choices`} />
      <Tick label={t.form.mustAnswer} isOn={question.required} onChange={(required) => replace({ required })} />
      <Button onClick={() => replace()}>{t.remove}</Button>
    </div>
  );
}
