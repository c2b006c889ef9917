export const PROVIDERS = ['stripe', 'alipay', 'wechat', 'woocommerce'] as const;
export type ProviderName = (typeof PROVIDERS)[number];

/** This provider is the seller's own shop, which also sends the receipt and the parcel. */
export const SHOP = 'woocommerce' satisfies ProviderName;
export const isPaidInShop = ({ paymentReference }: { paymentReference?: string | null | undefined }) =>
  paymentReference?.startsWith(`${SHOP}:`) ?? false;
