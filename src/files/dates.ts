import { format, parseDate } from 'numfmt';

/** One of these puts the month first and the other the day. */
const LOCALES = ['en-US', 'en-GB'];
const TIME_OF_DAY = /[\sT,]+\d{1,2}:\d{2}.*$/;

/** Gives each day that the text can mean, as in 2030-01-31. */
export function daysMeantBy(text: string): string[] {
  const day = text
    .replace(TIME_OF_DAY, '')
    .replace(/(?<=\d)[.年月](?=\d)/g, '/')
    .replace('日', '');
  const serials = LOCALES.flatMap((locale) => parseDate(day, { locale })?.value ?? []);
  return [...new Set(serials.map((serial) => format('yyyy-mm-dd', serial)))];
}

export const faultInDate = (text: string, days: string[]) =>
  `"${text}" ${days.length === 0 ? 'is not a date' : 'may begin with the day or with the month'}. Write it as year-month-day, such as 2030-01-31.`;
