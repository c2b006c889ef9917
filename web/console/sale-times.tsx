import { useState } from 'preact/hooks';
import type { StoredSale } from '../../src/contract/sale-document.ts';
import { readTime } from './typed.ts';
import { useWords } from './words.ts';
import { OWN_ZONE, wallTime, ZONES } from './zones.ts';

const TIMES = ['opensAt', 'closesAt'] as const;
type TimeField = (typeof TIMES)[number];

/**
 * The fields for a sale's times and zone. A time that was typed is meant in the chosen zone. One that was not keeps
 * its instant, and choosing another zone only shows it there.
 */
export function useSaleTimes(seen: StoredSale | undefined) {
  const t = useWords();
  const [chosenZone, setChosenZone] = useState<string>();
  const [typed, setTyped] = useState<Partial<Record<TimeField, string>>>({});
  const zone = chosenZone ?? seen?.timeZone ?? OWN_ZONE;

  function instantIn(name: TimeField): string {
    const wall = typed[name];
    return wall === undefined ? (seen?.[name] ?? '') : readTime(wall, zone, t.fields[name], t);
  }

  return {
    readValues: () => ({
      opensAt: instantIn('opensAt'),
      closesAt: instantIn('closesAt'),
      timeZone: chosenZone || Object.keys(typed).length > 0 ? zone : (seen?.timeZone ?? ''),
    }),
    fields: (
      <>
        {TIMES.map((name) => (
          <label key={name}>
            {t.fields[name]}
            <input
              type="datetime-local"
              step={1}
              required
              aria-label={t.fields[name]}
              value={typed[name] ?? (seen ? wallTime(seen[name], zone) : '')}
              onInput={({ currentTarget: { value } }) => setTyped((before) => ({ ...before, [name]: value }))}
            />
          </label>
        ))}
        <label>
          {t.fields.timeZone}
          <select
            aria-label={t.fields.timeZone}
            value={zone}
            onChange={(event) => setChosenZone(event.currentTarget.value)}
          >
            {[...new Set([seen?.timeZone ?? OWN_ZONE, ...ZONES])].map((name) => (
              <option key={name}>{name}</option>
            ))}
          </select>
        </label>
      </>
    ),
  };
}
