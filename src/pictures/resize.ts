import { hash } from 'node:crypto';
import { PICTURE_SIZES } from '../contract/pictures.ts';
import { invalid, Refused, refuse } from '../contract/refusals.ts';

/** The largest phone cameras make 200 million. A small file can claim far more. */
const MAX_PIXELS = 210_000_000;
const TAKEN = 'Send a JPEG, PNG or WebP picture.';
const OTHER_NAMES: Record<string, string> = { heif: 'HEIC or AVIF' };

export interface PictureFile {
  name: string;
  bytes: Buffer;
}

/** Gives the picture at each size, the largest first. It is turned upright, and keeps none of its metadata. */
export async function resizePicture(upload: Buffer): Promise<PictureFile[]> {
  // The library is large, and most processes never get an upload.
  const { default: sharp } = await import('sharp');
  sharp.cache(false);
  const open = async () => sharp(upload, { limitInputPixels: false }).metadata();
  const { format, width, height, hasAlpha } = await open().catch(() =>
    Promise.reject(invalid(`This is no picture. ${TAKEN}`)),
  );
  if (!['jpeg', 'png', 'webp'].includes(format))
    throw invalid(`This is ${OTHER_NAMES[format] ?? format.toUpperCase()}. ${TAKEN}`);
  if (width * height > MAX_PIXELS)
    throw new Refused(refuse('too_large', `A picture may have ${MAX_PIXELS / 1e6} million pixels.`));

  const resize = (source: Buffer, pixels: number) => {
    const image = sharp(source, { limitInputPixels: MAX_PIXELS, autoOrient: true, failOn: 'error' });
    const fitted = image.resize(pixels, pixels, { fit: 'inside', withoutEnlargement: true });
    // Mail programs show these two formats alone, and only PNG keeps a logo's transparency.
    return (hasAlpha ? fitted.png({ palette: true }) : fitted.jpeg({ quality: 82, progressive: true })).toBuffer();
  };
  const large = await resize(upload, PICTURE_SIZES.large).catch(() =>
    Promise.reject(invalid('The picture is damaged or cut short.')),
  );
  const nameOf = (size: string) => `${hash('sha256', large).slice(0, 32)}-${size}.${hasAlpha ? 'png' : 'jpg'}`;
  return [
    { name: nameOf('large'), bytes: large },
    { name: nameOf('small'), bytes: await resize(large, PICTURE_SIZES.small) },
  ];
}
