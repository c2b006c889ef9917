import { MAX_PICTURE_BYTES } from '../contract/pictures.ts';
import { Refused, refuse } from '../contract/refusals.ts';
import { Batcher } from '../platform/batcher.ts';
import type { PictureQueries } from './queries.ts';
import { type PictureFile, resizePicture } from './resize.ts';

/** Pictures are resized one at a time, so that an upload takes only one core from a sale. */
const UPLOADS = { maxBatchSize: 1, maxWaiting: 100 };

/** Gives the picture's URL. */
export type SavePicture = (body: AsyncIterable<Uint8Array>) => Promise<string>;

async function readWhole(body: AsyncIterable<Uint8Array>): Promise<Buffer> {
  const chunks: Uint8Array[] = [];
  let length = 0;
  for await (const chunk of body) {
    length += chunk.length;
    if (length > MAX_PICTURE_BYTES) throw new Refused(refuse('too_large', 'The picture is too large.'));
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

export function pictureSaver(queries: PictureQueries, publicUrl: () => string): SavePicture {
  // A body is read only in its turn, so those that wait take no memory.
  const uploads = new Batcher<null, AsyncIterable<Uint8Array>, PictureFile[]>(UPLOADS, (_key, bodies) =>
    Promise.all(bodies.map((body) => readWhole(body).then(resizePicture))),
  );
  return async (body) => {
    const sizes = await uploads.add(null, body);
    for (const { name, bytes } of sizes) await queries.savePicture(name, bytes.toString('base64'));
    return `${publicUrl()}/v1/pictures/${sizes[0]?.name}`;
  };
}
