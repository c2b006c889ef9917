import type { SaleDocument } from '../contract/sale-document.ts';
import type { SeriesDocument } from '../contract/series.ts';
import { formatTime } from '../contract/time.ts';

const MINUTE_MS = 60_000;
const HOUR_MS = 60 * MINUTE_MS;

/** The demo's pretend provider answers to this name. */
const WITHOUT_A_SHOP = { accounts: true, loginUrl: undefined, checkoutUrl: undefined, payWith: ['stripe' as const] };

/** Gives a sale of each kind, by its id. Two use the example shop's log-in and checkout, and two need no shop. */
export function demoSales(shopUrl: string): Record<string, SaleDocument> {
  const next = (stepMs: number, steps: number) => (Math.floor(Date.now() / stepMs) + steps) * stepMs;
  const saleAt = (opensAt: number, picture: string) => ({
    opensAt: formatTime(opensAt),
    closesAt: formatTime(opensAt + 24 * HOUR_MS),
    imageUrl: `${shopUrl}/${picture}.svg`,
    currency: 'USD',
    listed: true,
    loginUrl: `${shopUrl}/login`,
    checkoutUrl: `${shopUrl}/checkout`,
  });
  const pair = { price: '129.00', listPrice: '189.00', stock: 25 };
  return {
    demo: {
      ...saleAt(next(HOUR_MS, 0), 'sneaker'),
      name: 'Midnight Runner',
      description: 'Two hundred pairs, made once. One pair for each person.',
      entry: 'direct',
      limitPerBuyer: 1,
      items: [38, 39, 40, 41, 42, 43, 44, 45].map((size) => ({ sku: `eu-${size}`, name: `EU ${size}`, ...pair })),
    },
    mugs: {
      ...saleAt(next(HOUR_MS, 0), 'mug'),
      name: 'Stoneware mug',
      description: `Forty mugs, sold with no shop at all. Sign in with any address, and find its code at ${shopUrl}/mail.`,
      ...WITHOUT_A_SHOP,
      asksContact: true,
      shipTo: ['US', 'CN', 'DE', 'GB'],
      shippingFee: '6',
      questions: [{ label: 'Gift wrap?', choices: ['Yes', 'No'] }],
      items: [{ sku: 'mug', name: 'Stoneware mug', price: '28', listPrice: '40', stock: 40, limitPerBuyer: 2 }],
    },
    raffle: {
      ...saleAt(next(MINUTE_MS, 5), 'record'),
      name: 'Signed first pressing',
      description: `Enter with any address, and find its mail at ${shopUrl}/mail.`,
      entry: 'raffle',
      ...WITHOUT_A_SHOP,
      items: [{ sku: 'record', name: 'Signed first pressing', price: '45', stock: 3 }],
    },
    line: {
      ...saleAt(next(MINUTE_MS, 2), 'headphones'),
      name: 'Studio headphones',
      description: 'Join the line now. Places are drawn at the opening.',
      entry: 'room',
      limitPerBuyer: 2,
      items: ['Navy', 'Ember'].map((name) => ({
        sku: name,
        name,
        price: '79',
        listPrice: '149',
        stock: 5,
        limitPerBuyer: 2,
      })),
    },
  };
}

/** Its slots follow each other without a gap, so one is always open. */
export function demoSeries(shopUrl: string): SeriesDocument {
  return {
    times: ['04:00', '12:00', '20:00'],
    timeZone: Intl.DateTimeFormat().resolvedOptions().timeZone,
    minutes: 480,
    limitPerDay: 1,
    sale: {
      name: 'Daily deal 每日秒杀',
      description: `Sign in with a mobile number, such as 138 0013 8000, and find its code at ${shopUrl}/texts.`,
      imageUrl: `${shopUrl}/mug.svg`,
      currency: 'CNY',
      ...WITHOUT_A_SHOP,
      signInWith: ['phone'],
      shipTo: ['CN'],
      items: [{ sku: 'cup', name: 'Tea cup 茶杯', price: '9.90', listPrice: '59', stock: 20 }],
    },
  };
}
