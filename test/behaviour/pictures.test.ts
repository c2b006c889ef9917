import sharp from 'sharp';
import { expect, test } from 'vitest';
import { outcome } from '../support/driver.js';
import { photoOf } from '../support/pictures.js';
import { useFlashgate } from '../support/profile.js';

const flashgate = await useFlashgate();
const upload = (body) =>
  flashgate.admin('POST', '/pictures', undefined, { body, headers: { 'content-type': 'image/jpeg' } });

test.each(['jpeg', 'png', 'webp'])(
  'a %s is resized, loses its metadata, and is served for good by every node',
  async (format) => {
    const photo = photoOf(1, 2400).withExif({ IFD0: { Copyright: 'where I live' } });
    const { status, body } = await upload(await photo.toFormat(format).toBuffer());
    expect(status).toBe(201);
    for (const url of flashgate.urls) {
      const { bytes, headers } = await flashgate.call('GET', new URL(body.url).pathname, { url });
      expect(await sharp(bytes).metadata()).toMatchObject({ width: 1600, height: 1600 });
      expect([bytes.includes('where I live'), headers['cache-control']]).toEqual([
        false,
        expect.stringContaining('immutable'),
      ]);
    }
    const small = await flashgate.call('GET', new URL(body.url).pathname.replace('large', 'small'));
    expect((await sharp(small.bytes).metadata()).width).toBe(480);
  },
);

test('a photo from a phone that was held sideways stands upright', async () => {
  const sideways = await photoOf(2).resize(400, 200).withMetadata({ orientation: 6 }).jpeg().toBuffer();
  const { bytes } = await flashgate.call('GET', new URL((await upload(sideways)).body.url).pathname);
  expect(await sharp(bytes).metadata()).toMatchObject({ width: 200, height: 400 });
});

test('anything else is refused by its name', async () => {
  const svg = '<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"><script>alert(1)</script></svg>';
  expect((await upload(svg)).body.detail).toMatch(/SVG/i);
  expect((await upload(await photoOf(3).gif().toBuffer())).body.detail).toMatch(/GIF/i);
  expect(outcome(await upload((await photoOf(3).jpeg().toBuffer()).subarray(0, 900)))).toBe('invalid_request');
  expect(outcome(await upload('no picture'))).toBe('invalid_request');
});
