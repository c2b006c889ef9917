import { areaList } from '@vant/area-data';
import { useState } from 'preact/hooks';
import type { Details } from '../../src/contract/details.ts';
import { useWords } from './words.ts';

/** A place's code begins with the digits of the one that it lies in. */
const LEVELS = [
  { field: 'region', names: areaList.province_list, digitsOfParent: 0 },
  { field: 'city', names: areaList.city_list, digitsOfParent: 2 },
  { field: 'district', names: areaList.county_list, digitsOfParent: 4 },
] as const;
/** Taiwan, Hong Kong and Macao have country codes of their own in an address. */
const FIRST_CODE_ELSEWHERE = '71';

export function ChinaRegions({ first }: { first: Details['address'] }) {
  const words = useWords();
  const [chosen, setChosen] = useState(LEVELS.map(({ field }) => first?.[field] ?? ''));
  let parent = '';
  return LEVELS.map(({ field, names, digitsOfParent }, level) => {
    const within = level === 0 || parent ? parent.slice(0, digitsOfParent) : 'none';
    const places = Object.entries(names).filter(([code]) => code.startsWith(within) && code < FIRST_CODE_ELSEWHERE);
    parent = places.find(([, name]) => name === chosen[level])?.[0] ?? '';
    const choose = (name: string) =>
      setChosen(chosen.map((each, at) => (at < level ? each : at === level ? name : '')));
    // A district may be newer than the list, and can then be written with the street.
    const isRequired = field !== 'district';
    return (
      <label key={field}>
        {isRequired ? words.details[field] : words.details.optional(words.details[field])}
        <select
          name={field}
          required={isRequired}
          value={chosen[level]}
          onChange={(event) => choose(event.currentTarget.value)}
        >
          {[...new Set(['', ...places.map(([, name]) => name), chosen[level]])].map((name) => (
            <option key={name}>{name}</option>
          ))}
        </select>
      </label>
    );
  });
}
