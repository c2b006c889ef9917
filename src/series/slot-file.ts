import type { TableReading } from '../contract/admin-views.ts';
import { invalid, Refused, refuse } from '../contract/refusals.ts';
import type { ItemDocument } from '../contract/sale-document.ts';
import type { StoredSeries } from '../contract/series.ts';
import { plainText } from '../contract/typed-text.ts';
import { daysMeantBy, faultInDate } from '../files/dates.ts';
import type { TableShape } from '../files/header.ts';
import { cellError, type Row } from '../files/row.ts';
import { readTable } from '../files/table.ts';
import type { Upload } from '../files/uploads.ts';
import { type ItemField, itemTableShape } from '../sales/files/item-columns.ts';
import { itemRows } from '../sales/files/item-file.ts';
import { readSaleDocument } from '../sales/read-document.ts';
import type { Sale } from '../sales/sale.ts';
import { viewItem } from '../sales/views.ts';
import { documentOf } from './planner.ts';
import { isInTimetable, type Slot, slotAt } from './timetable.ts';

const MAX_ROWS = 20_000;
const MAX_SLOTS = 2000;
const SLOT_FIELDS = { date: { usual: ['date', 'day', '日期'] }, time: { usual: ['time', 'slot', '时间', '场次'] } };
const TIME_OF_DAY = /^(\d{1,2})(?:[:.点时](\d\d)?)?(?::00)? ?(?:([ap])\.?m\.?)?[场分]?$/i;

type Field = ItemField | keyof typeof SLOT_FIELDS;

/** Gives each slot that the file names its items. An item of the template needs only the columns that differ. */
export async function readSlotFile(
  upload: Upload,
  series: StoredSeries,
  now: number,
): Promise<{ slots: [Slot, ItemDocument[]][]; reading: TableReading }> {
  const { terms, items } = readSaleDocument(documentOf(series, slotAt(series, '2000-01-01', '00:00')));
  const template: Sale = {
    ...terms,
    id: series.id,
    edition: 0,
    createdAt: now,
    paused: false,
    items: items.map((item, index) => ({ ...item, item: index })),
  };
  const ofItems = itemTableShape(template) as TableShape<Field>;
  const shape = {
    ...ofItems,
    fields: { ...ofItems.fields, ...SLOT_FIELDS },
    dateFields: [...(ofItems.dateFields ?? []), 'date' as const],
    timeFields: ['time' as const],
  };
  const slots = new Map<string, [Slot, ReturnType<typeof itemRows>]>();
  let rows = 0;

  const reading = await readTable<Field>(upload, shape, (row) => {
    const when = { day: dayIn(row), time: timeIn(row) };
    const key = when.day + when.time;
    if (!slots.has(key)) {
      if (!isInTimetable(series, when))
        throw cellError(row.number, 'time', `the series has no sale at ${when.time} on ${when.day}.`);
      const slot = slotAt(series, when.day, when.time);
      slots.set(key, [slot, itemRows({ ...template, opensAt: slot.opensAt }, now)]);
    }
    if (++rows > MAX_ROWS || slots.size > MAX_SLOTS)
      throw new Refused(refuse('too_large', 'A file has at most 20,000 rows, for 2,000 slots.'));
    const fields = slots.get(key)?.[1].takeRow(row as Row<ItemField>);
    return fields && { date: when.day, time: when.time, ...fields };
  });
  if (slots.size === 0) throw invalid('The file has a header and no items.');
  return {
    slots: [...slots.values()].map(([slot, { items: own }]) => [
      slot,
      own.map((item) => viewItem(item, terms.decimals)),
    ]),
    reading,
  };
}

function dayIn({ number, cells: { date = '' } }: Row<Field>): string {
  const days = daysMeantBy(plainText(date).slice(0, 60));
  if (days.length !== 1) throw cellError(number, 'date', faultInDate(date.slice(0, 40), days));
  return days[0] as string;
}

function timeIn({ number, cells: { time = '' } }: Row<Field>): string {
  const [, hour, minute = '00', half] = TIME_OF_DAY.exec(plainText(time)) ?? [];
  if (!hour) throw cellError(number, 'time', `"${time.slice(0, 40)}" is not a time of day, such as 20:00.`);
  const hours = half ? (Number(hour) % 12) + (half.toLowerCase() === 'p' ? 12 : 0) : Number(hour);
  return `${String(hours).padStart(2, '0')}:${minute}`;
}
