import type { StoredSeries } from '../../../src/contract/series.ts';
import { WEEKDAYS } from '../../../src/contract/weekdays.ts';
import { useAction, useAdmin } from '../api.ts';
import { Button } from '../parts.tsx';
import { Input, LengthInput, Part, Text, Tick, useEditing } from '../sale-form/controls.tsx';
import { MAX_ITEMS_SHOWN } from '../sale-form/draft.ts';
import { gapsOf } from '../sale-form/gaps.ts';
import { SaleForm } from '../sale-form/sale-form.tsx';
import { ZoneInput } from '../sale-form/terms.tsx';
import { useDraft } from '../sale-form/use-draft.ts';
import { idFrom } from '../typed.ts';
import { useWords } from '../words.ts';
import { weekdayNames } from './calendar.tsx';

const MAX_ID_LENGTH = 50;

export function SeriesForm({ series, onSaved }: { series?: StoredSeries; onSaved(series: StoredSeries): void }) {
  const t = useWords();
  const admin = useAdmin();
  const action = useAction();
  const { sale = { accounts: true, items: [] }, ...timetable } = series ?? {};
  const editing = useDraft(`series:${series?.id}`, {
    listed: true,
    ...sale,
    id: series?.id,
    timeZone: series?.timeZone,
    timetable,
  });

  async function save() {
    const { id, opensAt: _opensAt, closesAt, ...template } = editing.read();
    // A series has no draft to publish. Its slots may get their items from a file, and are not made without any.
    const gaps = gapsOf({ ...template, opensAt: '', closesAt }, t).filter((gap) => gap !== t.gaps.items);
    if (gaps.length > 0) throw new Error(gaps.join(' '));
    const json = {
      ...editing.timetable,
      sale: { ...template, items: [...template.items, ...sale.items.slice(MAX_ITEMS_SHOWN)] },
    };
    const newId = id ?? idFrom(template.name, editing.draft.tag).slice(-MAX_ID_LENGTH).replace(/^-/, '');
    onSaved(await admin.call('PUT', `/v1/admin/series/${series?.id ?? newId}`, { json }));
    editing.drop();
    return t.saved;
  }

  return (
    <SaleForm
      editing={editing}
      result={action}
      saveLabel={series ? t.save : t.series.start}
      when={<Timetable />}
      onSave={() => action.run(save)}
    />
  );
}

function Timetable() {
  const t = useWords();
  const { draft, change } = useEditing();
  const { times, days } = draft;
  return (
    <Part title={t.form.when}>
      <p class="wide fine">{t.series.hint}</p>
      {times.map((time, index) => (
        <Input
          key={index}
          field={`time${index}`}
          label={t.fields.opensAt}
          row={index + 1}
          kind="time"
          value={time}
          onInput={(typed) => change({ times: times.with(index, typed) })}
        />
      ))}
      <p class="wide actions">
        <Button onClick={() => change({ times: [...times, ''] })}>{t.series.addTime}</Button>
        {times.length > 1 && (
          <Button onClick={() => change({ times: times.slice(0, -1) })}>{t.series.removeTime}</Button>
        )}
      </p>
      <div class="wide actions weekdays">
        {weekdayNames(t.locale).map((name, index) => (
          <Tick
            key={name}
            label={name}
            isOn={days.includes(WEEKDAYS[index] as string)}
            onChange={(isOn) =>
              change({ days: WEEKDAYS.filter((day, at) => (at === index ? isOn : days.includes(day))) })
            }
          />
        ))}
      </div>
      <LengthInput field="length" />
      <ZoneInput />
      <Text field="limitPerDay" kind="count" />
    </Part>
  );
}
