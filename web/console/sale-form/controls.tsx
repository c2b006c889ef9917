import { type ComponentChildren, createContext } from 'preact';
import { useContext, useId } from 'preact/hooks';
import { useWords } from '../words.ts';
import { type Draft, type Length, SECONDS_IN } from './draft.ts';
import type { Editing } from './use-draft.ts';

export const Edited = createContext<Editing | undefined>(undefined);
export const useEditing = () => useContext(Edited) as Editing;

type FieldsOf<Value> = { [Name in keyof Draft]: Draft[Name] extends Value ? Name : never }[keyof Draft];

interface InputProps {
  /** A fault is looked up by this name. */
  field: string;
  label: string;
  /** This tells the field from those of other rows, for someone who cannot see the row. */
  row?: number;
  hint?: string | undefined;
  kind?: 'count' | 'price' | 'prose' | 'url' | 'datetime-local' | 'time';
  choices?: [value: string, name: string][];
  value: string;
  onInput(value: string): void;
}

const KEYBOARDS = { count: 'numeric', price: 'decimal', url: 'url' } as const;

export function Input({ field, label, row, hint, kind, choices, value, onInput }: InputProps) {
  const fault = useEditing().faults[field];
  const noteId = useId();
  const shared = {
    value,
    'aria-label': row ? `${label} ${row}` : label,
    'aria-invalid': Boolean(fault),
    'aria-describedby': (fault ?? hint) && noteId,
  };
  const follow = (event: Event) => onInput((event.target as HTMLInputElement).value);
  const isTime = kind === 'datetime-local' || kind === 'time';
  return (
    // biome-ignore lint/a11y/noLabelWithoutControl: the control is inside
    <label class={kind}>
      {label}
      {choices ? (
        <select {...shared} onChange={follow}>
          {choices.map(([choice, name]) => (
            <option key={choice} value={choice}>
              {name}
            </option>
          ))}
        </select>
      ) : kind === 'prose' ? (
        <textarea {...shared} rows={3} onInput={follow} />
      ) : (
        <input
          {...shared}
          type={(isTime ? kind : 'text') as 'text'}
          inputMode={Reflect.get(KEYBOARDS, kind ?? '')}
          onInput={follow}
        />
      )}
      {(fault ?? hint) && (
        <small id={noteId} class={fault && 'fault'}>
          {fault ?? hint}
        </small>
      )}
    </label>
  );
}

/** An input for one of the draft's own texts. */
export function Text({ field, ...others }: { field: FieldsOf<string> & keyof StaffFields } & Partial<InputProps>) {
  const t = useWords();
  const { draft, change } = useEditing();
  const hint = Reflect.get(t.form.hints, field);
  return (
    <Input
      field={field}
      label={t.fields[field]}
      hint={hint}
      value={draft[field]}
      onInput={(value) => change({ [field]: value })}
      {...others}
    />
  );
}

type StaffFields = ReturnType<typeof useWords>['fields'];

export function LengthInput({ field }: { field: FieldsOf<Length> }) {
  const t = useWords();
  const { draft, change } = useEditing();
  const length = draft[field];
  const units = (Object.keys(SECONDS_IN) as Length['unit'][]).filter(
    (unit) => unit !== 'seconds' || field === 'turn' || length.unit === unit,
  );
  return (
    <div class="length">
      <Input
        field={field}
        label={t.fields[field]}
        kind="count"
        value={length.count}
        onInput={(count) => change({ [field]: { ...length, count } })}
      />
      <select
        aria-label={`${t.fields[field]}: ${t.form.unit}`}
        value={length.unit}
        onChange={(event) => change({ [field]: { ...length, unit: event.currentTarget.value } })}
      >
        {units.reverse().map((unit) => (
          <option key={unit} value={unit}>
            {t.form.units[unit]}
          </option>
        ))}
      </select>
    </div>
  );
}

interface TickProps {
  label: string;
  hint?: string | undefined;
  /** Ticks of one group exclude each other. */
  group?: string;
  isOn: boolean;
  isDisabled?: boolean;
  onChange(isOn: boolean): void;
}

export function Tick({ label, hint, group, isOn, isDisabled, onChange }: TickProps) {
  return (
    <label class="check">
      <input
        type={(group ? 'radio' : 'checkbox') as 'checkbox'}
        name={group}
        aria-label={label}
        checked={isOn}
        disabled={isDisabled}
        onChange={(event) => onChange(event.currentTarget.checked)}
      />
      <span>
        {label}
        {hint && <small>{hint}</small>}
      </span>
    </label>
  );
}

export function Switch({ field }: { field: FieldsOf<boolean> & keyof StaffFields }) {
  const t = useWords();
  const { draft, change } = useEditing();
  return (
    <Tick
      label={t.fields[field]}
      hint={Reflect.get(t.form.hints, field)}
      isOn={draft[field]}
      onChange={(isOn) => change({ [field]: isOn })}
    />
  );
}

export function Part({ title, children }: { title: string; children: ComponentChildren }) {
  return (
    <fieldset class="part">
      <legend>{title}</legend>
      {children}
    </fieldset>
  );
}

export function Fault({ field }: { field: string }) {
  const fault = useEditing().faults[field];
  return fault ? <small class="fault">{fault}</small> : null;
}

/** Gives the list with the entry at `index` changed, or without it. */
export const replaced = <Entry,>(list: Entry[], index: number, changes?: Partial<Entry>): Entry[] =>
  list.flatMap((entry, at) => (at !== index ? [entry] : changes ? [{ ...entry, ...changes }] : []));
