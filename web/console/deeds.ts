import type { StaffWords } from './words.ts';

type Deed = keyof StaffWords['log']['deeds'];

/** Tells from a logged request what was done. The first that fits counts, and its group is what it was done to. */
const DEEDS: Record<Deed, RegExp> = {
  changedSeries: /\/series\/([^/]+)/,
  madeStaffLink: /\/sites\/([^/]+)\/staff-links$/,
  changedSite: /\/sites\/([^/]+)/,
  changedTexts: /\/texts/,
  paused: /\/sales\/([^/]+)\/pause$/,
  resumed: /\/sales\/([^/]+)\/resume$/,
  copied: /\/sales\/([^/]+)\/copies$/,
  importedItems: /\/sales\/([^/]+)\/items\.csv$/,
  importedTracking: /\/sales\/([^/]+)\/shipments\.csv$/,
  downloadedOfSale: /^GET .*\/sales\/([^/]+)\//,
  changedAllowList: /\/sales\/([^/]+)\/allow-list/,
  changedCodes: /\/sales\/([^/]+)\/codes/,
  excluded: /\/sales\/([^/]+)\/exclusions$/,
  settledRefund: /\/sales\/([^/]+)\/payments\//,
  savedSale: /\/sales\/([^/]+)/,
  downloaded: /^GET /,
  markedPaid: /\/orders\/([^/]+)\/pay$/,
  cancelled: /\/orders\/([^/]+)\/cancel$/,
  refunded: /\/orders\/([^/]+)\/refund/,
  corrected: /\/orders\/([^/]+)\/details$/,
  shipped: /^PUT .*\/orders\/([^/]+)\/shipment$/,
  changedOrder: /\/orders\/([^/]+)/,
  changedBlockList: /\/block-list/,
  changedRules: /\/(?:rules|mode)$/,
  changedLook: /\/storefront$/,
  changedStaff: /\/staff/,
  changedKeys: /\/keys/,
  changedPassword: /\/password$/,
  changedSecondFactor: /\/second-factor/,
  erased: /\/buyers\//,
  changedRetention: /\/retention$/,
  sentAgain: /\/(?:replay|resend)$/,
  checkedPayments: /\/payment-checks$/,
  dismissed: /\/(?:dead-letters|unexplained-payments|event-receivers)/,
};

export function deedOf(request: string): { deed?: Deed; id?: string | undefined; isOrder?: boolean } {
  for (const [deed, pattern] of Object.entries(DEEDS)) {
    const match = pattern.exec(request);
    if (match) return { deed: deed as Deed, id: match[1], isOrder: request.includes('/orders/') };
  }
  return {};
}
