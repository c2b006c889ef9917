import type { Policy } from '../admission/policy.ts';
import type { Look } from '../contract/storefront.ts';
import { checkTimeZone } from '../contract/time.ts';
import { checkUrl } from '../sales/read-document.ts';

const NO_LOOK: Look = { version: 0 };

export const lookOf = (policy: Policy): Look => policy.look ?? NO_LOOK;

export function checkLook(look: Look): void {
  for (const field of ['logoUrl', 'imageUrl', 'homeUrl', 'termsUrl', 'privacyUrl'] as const)
    checkUrl(field, look[field]);
  if (look.timeZone) checkTimeZone(look.timeZone);
}
