import { WECHAT_PREFIX } from './buyer-ids.ts';

export const SIGN_IN_WAYS = ['email', 'phone', 'wechat'] as const;
export type SignInWay = (typeof SIGN_IN_WAYS)[number];

/** Says what a buyer has proved to be theirs, if anything. */
export function wayOf({
  buyer,
  email,
  phone,
}: {
  buyer: string;
  email?: string | undefined;
  phone?: string | undefined;
}): SignInWay | undefined {
  return email ? 'email' : phone ? 'phone' : buyer.startsWith(WECHAT_PREFIX) ? 'wechat' : undefined;
}
