export const MAX_PICTURE_BYTES = 20 * 2 ** 20;
export const PICTURE_TYPES = ['image/jpeg', 'image/png', 'image/webp'];

/** A picture is kept at both sizes. Each is the most pixels of its longer side. */
export const PICTURE_SIZES = { large: 1600, small: 480 };
export type PictureSize = keyof typeof PICTURE_SIZES;

const UPLOADED = /\/v1\/pictures\/([0-9a-f]{32})-large(\.(?:jpg|png))$/;

/** An uploaded picture is taken from wherever this deployment is now, because it may have moved since the upload. */
export function pictureUrlOf(url: string, apiUrl: string, size: PictureSize): string {
  const [, name, extension] = UPLOADED.exec(url) ?? [];
  return name ? `${apiUrl.replace(/\/$/, '')}/v1/pictures/${name}-${size}${extension}` : url;
}
