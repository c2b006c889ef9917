import type { Look, Shop } from '../contract/storefront.ts';
import { checkTimeZone } from '../contract/time.ts';
import { latest } from '../platform/latest.ts';
import { checkUrl } from '../sales/read-document.ts';
import type { SettingsFeature } from '../settings/feature.ts';

/** Gives what the pages show of the shop. It is the same object until something in it changes. */
export function shopReader(
  settings: SettingsFeature,
  hasMail: () => boolean,
  ways: Pick<Shop, 'hasTexts' | 'wechatLoginUrl'>,
) {
  const shopOf = latest(
    (look: Look | undefined, mail: boolean): Shop => ({ version: 0, ...look, ...ways, hasMail: mail }),
  );
  return {
    peek(): Shop | undefined {
      const known = settings.peek();
      return known && shopOf(known.look, hasMail());
    },
    get: async (): Promise<Shop> => shopOf((await settings.get()).look, hasMail()),
  };
}
export type ShopReader = ReturnType<typeof shopReader>;

export function checkLook(look: Look): void {
  for (const field of ['logoUrl', 'imageUrl', 'homeUrl', 'termsUrl', 'privacyUrl'] as const)
    checkUrl(field, look[field]);
  if (look.timeZone) checkTimeZone(look.timeZone);
}
