export const PROVIDERS = ['stripe', 'alipay', 'wechat'] as const;
export type ProviderName = (typeof PROVIDERS)[number];

/** Flashgate claims an order with this reference when it takes the payment itself, whichever provider is used. */
export const OWN_CHECKOUT = 'flashgate-checkout';
