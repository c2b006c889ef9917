export function formatPrice(amount: string, currency: string, locale: string): string {
  const decimals = /\.0*[1-9]/.test(amount) ? (amount.split('.')[1]?.length ?? 0) : 0;
  const digits = { minimumFractionDigits: decimals, maximumFractionDigits: decimals };
  return new Intl.NumberFormat(locale, { style: 'currency', currency, ...digits }).format(Number(amount));
}

export const CLOCK_TIME = { hour: '2-digit', minute: '2-digit', hourCycle: 'h23' } as const;
export const DAY = { weekday: 'short', day: 'numeric', month: 'short' } as const;

/** Gives a day and a time, and names their zone. Without a zone it uses the device's. */
export function formatMoment(time: string, locale: string, timeZone: string | undefined): string {
  return new Date(time).toLocaleString(locale, { ...DAY, ...CLOCK_TIME, timeZone, timeZoneName: 'short' });
}
