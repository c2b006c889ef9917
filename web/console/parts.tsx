import { type ComponentChildren, createContext } from 'preact';
import { useContext, useState } from 'preact/hooks';
import { refusalCodeOf } from '../../src/client/retry.ts';
import { REFUSALS } from '../../src/contract/refusals.ts';
import { EMAIL_INPUT } from '../shared/email-input.ts';
import { formatPrice } from '../shared/formats.ts';
import { Picture } from '../shared/picture.tsx';
import { type Result, useAction } from './api.ts';
import { useWords } from './words.ts';

export function Card({ title, children }: { title: string; children: ComponentChildren }) {
  return (
    <section class="card" aria-label={title}>
      <h2>{title}</h2>
      {children}
    </section>
  );
}

export function Tabs({
  label,
  base,
  current,
  names,
}: {
  label: string;
  base: string;
  current: string;
  names: Record<string, string>;
}) {
  return (
    <nav aria-label={label}>
      {Object.entries(names).map(([id, name]) => (
        <a key={id} href={base + id} aria-current={id === current ? 'page' : undefined}>
          {name}
        </a>
      ))}
    </nav>
  );
}

/** `keys` are for rows that hold fields or buttons, and may move. On a phone each row becomes a labelled list. */
export function Table({
  heads,
  rows,
  keys,
}: {
  heads: string[];
  rows: ComponentChildren[][] | undefined;
  keys?: (number | string)[];
}) {
  const t = useWords();
  if (!rows?.length) return <p class="fine">{rows ? t.nothing : '…'}</p>;
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: a keyboard must be able to scroll a wide table
    <div class="scroll" tabIndex={0}>
      <table>
        <thead>
          <tr>
            {heads.map((head) => (
              <th key={head}>{head || <span class="unseen">{t.actions}</span>}</th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((cells, row) => (
            <tr key={keys?.[row] ?? row}>
              {cells.map((cell, column) => (
                <td key={column} data-head={heads[column]}>
                  <div>{cell}</div>
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}

export function Form({
  onSubmit,
  children,
}: {
  onSubmit(values: Record<string, string>): unknown;
  children: ComponentChildren;
}) {
  return (
    <form
      onSubmit={(event) => {
        event.preventDefault();
        onSubmit(Object.fromEntries(new FormData(event.currentTarget, event.submitter)) as Record<string, string>);
      }}
    >
      {children}
    </form>
  );
}

interface FieldProps {
  label: string;
  name: string;
  /** The field starts with this value. */
  first?: string | number | undefined;
  autocomplete?: 'username' | 'current-password' | 'new-password' | 'one-time-code';
  type?: 'password' | 'email' | 'url' | 'prose' | 'color' | 'date' | 'datetime-local';
  /** Maps each value that can be chosen to its name. */
  choices?: Record<string, string>;
  required?: boolean;
  /** Set this in a table, whose head already shows the label. */
  isLabelHidden?: boolean;
}

export function Field({ label, name, first = '', type, autocomplete, choices, required, isLabelHidden }: FieldProps) {
  const shared = { name, required, autocomplete, 'aria-label': label };
  const [chosen, setChosen] = useState(String(first || Object.keys(choices ?? {})[0]));
  const control = choices ? (
    <select {...shared} value={chosen} onChange={(event) => setChosen(event.currentTarget.value)}>
      {Object.entries(choices).map(([value, text]) => (
        <option key={value} value={value}>
          {text}
        </option>
      ))}
    </select>
  ) : type === 'prose' ? (
    <textarea {...shared} defaultValue={String(first)} />
  ) : (
    <input {...shared} {...(type === 'email' ? EMAIL_INPUT : { type: type as 'url' })} defaultValue={String(first)} />
  );
  if (isLabelHidden) return control;
  return (
    // biome-ignore lint/a11y/noLabelWithoutControl: the control is inside
    <label class={type}>
      {label}
      {control}
    </label>
  );
}

export function Button({ onClick, children }: { onClick(): unknown; children: ComponentChildren }) {
  return (
    <button type="button" onClick={onClick}>
      {children}
    </button>
  );
}

/** A refusal is told in the operator's language. The server's own sentence follows, because it has the particulars. */
export function Outcome({ of: { error, message } }: { of: Result }) {
  const t = useWords();
  const code = refusalCodeOf(error);
  if (error) {
    const hasParticulars =
      code && code !== 'network' && code !== 'unauthenticated' && error.message !== REFUSALS[code][1];
    return (
      <p class="alert" role="alert">
        {code ? t.errors[code] : error.message} {hasParticulars && <span lang="en">{error.message}</span>}
      </p>
    );
  }
  return message ? (
    <p class="done" role="status">
      {message}
    </p>
  ) : null;
}

export function Badge({ state }: { state: string }) {
  return <span class={`badge ${state}`}>{useWords().states[state] ?? state}</span>;
}

/** Times are shown in this zone, which is the sale's or the shop's. Without one they are the device's. */
export const Zone = createContext<string | undefined>(undefined);

export function When({ time, zone }: { time: string; zone?: string | undefined }) {
  const usualZone = useContext(Zone);
  const options = { dateStyle: 'medium', timeStyle: 'long', hourCycle: 'h23', timeZone: zone ?? usualZone } as const;
  const text = new Date(time).toLocaleString(useWords().locale, options);
  return <time dateTime={time}>{text.replace(/(\d\d:\d\d):00\b/, '$1')}</time>;
}

export function usePrice(): (amount: string, currency: string) => string {
  const { locale } = useWords();
  return (amount, currency) => formatPrice(amount, currency, locale);
}

export function Pictured({ url, children }: { url: string | null | undefined; children: ComponentChildren }) {
  return (
    <span class="pictured">
      <Picture url={url} isLazy />
      <span>{children}</span>
    </span>
  );
}

/** Keeps what few need one click away. What is inside does no work until it is opened. */
export function Folded({ title, isOpen, children }: { title: string; isOpen?: boolean; children: ComponentChildren }) {
  const [wasOpened, setOpened] = useState(false);
  return (
    <details class="folded" open={isOpen || wasOpened} onToggle={(event) => setOpened(event.currentTarget.open)}>
      <summary class="link">{title}</summary>
      {(isOpen || wasOpened) && <div>{children}</div>}
    </details>
  );
}

interface StepProps {
  /** This is the text of the button that finishes the step. */
  label: string;
  onSubmit(values: Record<string, string>): Promise<unknown>;
  onEnd(): void;
  children: ComponentChildren;
}

/** A small form that opens beside a button, and shows its own errors there. */
export function Step({ label, onSubmit, onEnd, children }: StepProps) {
  const t = useWords();
  const action = useAction(onEnd);
  return (
    <section class="step" aria-label={label}>
      <Form onSubmit={(values) => action.run(() => onSubmit(values))}>
        {children}
        <span class="actions">
          <button type="submit" class="main">
            {label}
          </button>
          <Button onClick={onEnd}>{t.close}</Button>
        </span>
      </Form>
      <Outcome of={action} />
    </section>
  );
}

/** Shows a secret that the server will not give again. */
export function ShownOnce({ hint, text }: { hint: string; text: string }) {
  return (
    <div class="preview" role="status">
      <p>{hint}</p>
      <code class="secret">{text}</code>
    </div>
  );
}

const LINES_SHOWN_AT_ONCE = 8;

export function Changes({ lines }: { lines: string[] }) {
  const more = lines.slice(LINES_SHOWN_AT_ONCE);
  return (
    <>
      <pre>{lines.slice(0, LINES_SHOWN_AT_ONCE).join('\n')}</pre>
      {more.length > 0 && (
        <details>
          <summary class="link">+{more.length}</summary>
          <pre>{more.join('\n')}</pre>
        </details>
      )}
    </>
  );
}

export function Figures({ figures }: { figures: [name: string, figure: string | number][] }) {
  return (
    <dl class="figures">
      {figures.map(([name, figure]) => (
        <div key={name} class="card">
          <dt>{name}</dt>
          <dd>{figure.toLocaleString()}</dd>
        </div>
      ))}
    </dl>
  );
}
