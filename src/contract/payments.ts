import type { Static } from 'typebox';
import { Type } from 'typebox';
import { PROVIDERS } from './own-checkout.ts';
import { Choice, Money, Time } from './schema.ts';

export const PaymentStart = Type.Object({
  url: Type.String({ description: 'Send the buyer here, unless one of the next two is given.' }),
  isQrCode: Type.Optional(Type.Boolean({ description: 'Show the url as a QR code instead.' })),
  jsapi: Type.Optional(
    Type.Record(Type.String(), Type.String(), { description: 'Inside WeChat, give this to getBrandWCPayRequest.' }),
  ),
});
export type PaymentStart = Static<typeof PaymentStart>;

const PAYMENT_STATES = ['open', 'pending', 'closed', 'paid', 'refunding', 'refunded', 'disputed'] as const;

export const PaymentView = Type.Object({
  id: Type.String({ description: "The provider knows it as the merchant's own number for the payment." }),
  order: Type.String(),
  provider: Choice(PROVIDERS),
  state: Choice(PAYMENT_STATES),
  amount: Money,
  currency: Type.String(),
  refunded: Money,
  owed: Money,
  fault: Type.Optional(Type.String({ description: "The provider's last call failed with this." })),
  doubt: Type.Optional(Type.String({ description: 'No money is moved until someone has settled this.' })),
  createdAt: Time,
});
export type PaymentView = Static<typeof PaymentView>;

export const UnexplainedPayment = Type.Object({
  id: Type.String(),
  sale: Type.Optional(Type.String({ description: 'It is missing if no sale here fits.' })),
  provider: Choice(PROVIDERS),
  chargeId: Type.String({ description: "This is the provider's own id for it." }),
  amount: Money,
  currency: Type.String(),
  createdAt: Time,
});
export type UnexplainedPayment = Static<typeof UnexplainedPayment>;

export const ShopProduct = Type.Object({
  sku: Type.String({ description: 'An item with this SKU is this product.' }),
  name: Type.String(),
  imageUrl: Type.Optional(Type.String()),
  price: Type.String({ description: 'As it is entered in the shop.' }),
  stock: Type.Optional(Type.Integer({ description: 'It is missing if the shop does not count it.' })),
});
export type ShopProduct = Static<typeof ShopProduct>;

export const PaymentCheck = Type.Object({
  provider: Choice(PROVIDERS),
  works: Type.Boolean(),
  detail: Type.String(),
});
export type PaymentCheck = Static<typeof PaymentCheck>;
