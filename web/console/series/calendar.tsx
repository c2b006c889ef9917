import { useState } from 'preact/hooks';
import type { SlotView, StoredSeries } from '../../../src/contract/series.ts';
import { addDays, dayOf, weekdayOf } from '../../../src/contract/wall-time.ts';
import { useAction, useAdmin, useRead } from '../api.ts';
import { Badge, Button, Card, Outcome } from '../parts.tsx';
import { Only } from '../roles.tsx';
import { useWords } from '../words.ts';

const A_MONDAY = '2024-01-01';
const REFRESH_MS = 10_000;

const named = (day: string, locale: string, parts: Intl.DateTimeFormatOptions) =>
  new Date(day).toLocaleDateString(locale, { ...parts, timeZone: 'UTC' });

export const weekdayNames = (locale: string) =>
  Array.from({ length: 7 }, (_name, index) => named(addDays(A_MONDAY, index), locale, { weekday: 'short' }));

export function Calendar({ series }: { series: StoredSeries }) {
  const t = useWords();
  const today = dayOf(Date.now(), series.timeZone);
  const [month, setMonth] = useState(today.slice(0, 7));
  const [chosen, setChosen] = useState<string>();
  const read = useRead<{ slots: SlotView[] }>(`/v1/admin/series/${series.id}/slots?month=${month}`, REFRESH_MS);
  const first = `${month}-01`;
  const days = Array.from({ length: 31 }, (_day, index) => addDays(first, index)).filter((day) =>
    day.startsWith(month),
  );
  const slot = read.data?.slots.find(({ id }) => id === chosen);
  return (
    <Card title={named(first, t.locale, { month: 'long', year: 'numeric' })}>
      <p class="actions">
        <Button onClick={() => setMonth(addDays(first, -1).slice(0, 7))}>{t.series.earlier}</Button>
        <Button onClick={() => setMonth(addDays(first, 31).slice(0, 7))}>{t.series.later}</Button>
      </p>
      <Outcome of={read} />
      <ol class="calendar" style={{ '--first-weekday': weekdayOf(first) }}>
        {days.map((day) => (
          <li key={day} aria-label={day} aria-current={day === today ? 'date' : undefined}>
            <small>{named(day, t.locale, { weekday: 'short', day: 'numeric' })}</small>
            {read.data?.slots
              .filter((each) => each.day === day)
              .map(({ id, time, state, sold, stock }) => (
                <button key={id} type="button" class={state} aria-pressed={id === chosen} onClick={() => setChosen(id)}>
                  {time} {state !== 'planned' && state !== 'skipped' && <small>{`${sold}/${stock}`}</small>}
                </button>
              ))}
          </li>
        ))}
      </ol>
      {slot && <Slot key={slot.id} series={series.id} slot={slot} onChange={read.reload} />}
    </Card>
  );
}

function Slot({ series, slot, onChange }: { series: string; slot: SlotView; onChange(): void }) {
  const t = useWords();
  const admin = useAdmin();
  const action = useAction(onChange);
  const { id, day, time, state, firstItem } = slot;
  const plan = (json: object) => admin.call('PUT', `/v1/admin/series/${series}/slots/${id}`, { json });
  const edit = () => plan({ skipped: false, made: true }).then(() => location.assign(`#/sales/${id}/edit`));
  return (
    <div class="saving step">
      <p class="actions">
        <b>
          {named(day, t.locale, { dateStyle: 'medium' })} {time}
        </b>
        <Badge state={state} /> {firstItem}
        {state !== 'planned' && state !== 'skipped' && (
          <a class="button" href={`#/sales/${id}`}>
            {t.series.open}
          </a>
        )}
        <Only needs="manager">
          {state === 'planned' && slot.firstItem && <Button onClick={() => action.run(edit)}>{t.series.edit}</Button>}
          {state !== 'closed' && (
            <Button onClick={() => action.run(() => plan({ skipped: state !== 'skipped' }))}>
              {state === 'skipped' ? t.series.unskip : t.series.skip}
            </Button>
          )}
        </Only>
      </p>
      <Outcome of={action} />
    </div>
  );
}
