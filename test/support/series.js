import { saleDocument } from './driver.js';

/** It is about noon in this zone now, so that the slots around now are on one day. */
const HOURS_AHEAD = 12 - new Date().getUTCHours();
export const ZONE = `Etc/GMT${HOURS_AHEAD > 0 ? '-' : '+'}${Math.abs(HOURS_AHEAD)}`;
export const dayIn = (days) => new Date(Date.now() + (HOURS_AHEAD + 24 * days) * 3_600_000).toISOString().slice(0, 10);
export const slotOf = (series, days, time) => `${series}-${dayIn(days).replaceAll('-', '')}-${time.replace(':', '')}`;

/** Today's slots at 10:00 and 11:00 are open, and the one at 20:00 is to come. */
export const seriesDocument = (sale, fields) => ({
  sale: saleDocument(sale),
  times: ['10:00', '11:00', '20:00'],
  timeZone: ZONE,
  minutes: 300,
  ...fields,
});
