import { invalid } from '../contract/refusals.ts';
import type { SeriesDocument, StoredSeries } from '../contract/series.ts';
import { checkTimeZone } from '../contract/time.ts';
import { addDays, dayOf, instantOf, weekdayOf } from '../contract/wall-time.ts';
import { WEEKDAYS } from '../contract/weekdays.ts';

export interface Slot {
  /** It is made of the day and the time on the series' clock, so every node gives a slot the same sale. */
  id: string;
  day: string;
  time: string;
  opensAt: number;
  closesAt: number;
}

export function readSeries(id: string, { sale, times, days = WEEKDAYS, ...others }: SeriesDocument): StoredSeries {
  checkTimeZone(others.timeZone);
  const {
    id: _id,
    opensAt: _opensAt,
    closesAt: _closesAt,
    paused: _paused,
    archived: _archived,
    series: _series,
    ...template
  } = sale;
  const named = days.map((day) => {
    const weekday =
      typeof day === 'number' ? WEEKDAYS.at(day - 1) : WEEKDAYS.find((name) => day.toLowerCase().startsWith(name));
    if (!weekday) throw invalid(`days: "${day}" is none of ${WEEKDAYS.join(', ')}.`);
    return weekday;
  });
  return {
    ...others,
    id,
    sale: template,
    times: [...new Set(times.map((time) => time.padStart(5, '0')))].sort(),
    days: WEEKDAYS.filter((day) => named.includes(day)),
  };
}

export function slotAt({ id, timeZone, minutes }: StoredSeries, day: string, time: string): Slot {
  const opensAt = instantOf(`${day}T${time}`, timeZone);
  return {
    id: `${id}-${day.replaceAll('-', '')}-${time.replace(':', '')}`,
    day,
    time,
    opensAt,
    closesAt: opensAt + minutes * 60_000,
  };
}

/** Gives the slot that has this id, also if the timetable no longer has it. */
export function slotNamed(series: StoredSeries, id: string): Slot | undefined {
  const [, year, month, date, hour, minute] = /-(2\d{3})(\d\d)(\d\d)-([01]\d|2[0-3])([0-5]\d)$/.exec(id) ?? [];
  const day = `${year}-${month}-${date}`;
  const slot = year && new Date(day).toJSON()?.startsWith(day) ? slotAt(series, day, `${hour}:${minute}`) : undefined;
  return slot?.id === id ? slot : undefined;
}

export const isInTimetable = ({ days, times }: StoredSeries, { day, time }: Pick<Slot, 'day' | 'time'>) =>
  times.includes(time) && days.includes(WEEKDAYS[weekdayOf(day) - 1] as string);

/** Lists the slots that open at `from` or later, and before `until`. */
export function slotsBetween(series: StoredSeries, from: number, until: number): Slot[] {
  const slots: Slot[] = [];
  for (
    let [day, last] = [dayOf(from, series.timeZone), dayOf(until, series.timeZone)];
    day <= last;
    day = addDays(day, 1)
  )
    for (const time of series.times) if (isInTimetable(series, { day, time })) slots.push(slotAt(series, day, time));
  return slots.filter(({ opensAt }) => opensAt >= from && opensAt < until);
}
