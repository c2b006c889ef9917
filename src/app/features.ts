/**
 * Lists the features, in the order of their start. Each may import only from those above it. Its `feature.ts` is loaded
 * on demand, because the store threads need only its queries.
 */
export const FEATURES = {
  settings: { data: await import('../settings/queries.ts'), load: () => import('../settings/feature.ts') },
  buyers: { data: await import('../buyers/queries.ts'), load: () => import('../buyers/feature.ts') },
  staff: { data: await import('../staff/queries.ts'), load: () => import('../staff/feature.ts') },
  sales: { data: await import('../sales/queries.ts'), load: () => import('../sales/feature.ts') },
  nodes: { data: await import('../nodes/queries.ts'), load: () => import('../nodes/feature.ts') },
  admission: { data: await import('../admission/queries.ts'), load: () => import('../admission/feature.ts') },
  accounts: { data: await import('../accounts/queries.ts'), load: () => import('../accounts/feature.ts') },
  pictures: { data: await import('../pictures/queries.ts'), load: () => import('../pictures/feature.ts') },
  storefront: { data: await import('../storefront/queries.ts'), load: () => import('../storefront/feature.ts') },
  orders: { data: await import('../orders/queries.ts'), load: () => import('../orders/feature.ts') },
  parcels: { data: await import('../parcels/queries.ts'), load: () => import('../parcels/feature.ts') },
  series: { data: await import('../series/queries.ts'), load: () => import('../series/feature.ts') },
  line: { data: await import('../line/queries.ts'), load: () => import('../line/feature.ts') },
  sites: { data: await import('../sites/queries.ts'), load: () => import('../sites/feature.ts') },
  reminders: { data: await import('../reminders/queries.ts'), load: () => import('../reminders/feature.ts') },
  events: { data: await import('../events/queries.ts'), load: () => import('../events/feature.ts') },
  payments: { data: await import('../payments/queries.ts'), load: () => import('../payments/feature.ts') },
  shops: { data: await import('../shops/queries.ts'), load: () => import('../shops/feature.ts') },
  messages: { data: await import('../messages/queries.ts'), load: () => import('../messages/feature.ts') },
  privacy: { data: await import('../privacy/queries.ts'), load: () => import('../privacy/feature.ts') },
  monitoring: { data: await import('../monitoring/queries.ts'), load: () => import('../monitoring/feature.ts') },
};

export type FeatureName = keyof typeof FEATURES;
export const FEATURE_NAMES = Object.keys(FEATURES) as FeatureName[];
