import { LRUCache } from 'lru-cache';
import Type from 'typebox';
import { MAX_PICTURE_BYTES } from '../contract/pictures.ts';
import { refuse } from '../contract/refusals.ts';
import { bytesOf, withFileBodies } from '../files/uploads.ts';
import { Batcher } from '../platform/batcher.ts';
import { type Answer, answer, problem } from '../platform/http/answers.ts';
import type { Api } from '../platform/http/api.ts';
import { FOR_A_YEAR } from '../platform/http/assets.ts';
import { type FastRoute, pathParameter } from '../platform/http/fast-route.ts';
import type { PublicReadParts } from '../sales/routes/public.ts';
import { noteChanges } from '../staff/action-log.ts';
import type { PictureQueries } from './queries.ts';
import type { SavePicture } from './save.ts';

const MAX_BYTES_IN_MEMORY = 64 * 2 ** 20;
const READS = { maxBatchSize: 1, maxWaiting: 2000 };
const NAME = /^[0-9a-f]{32}-(large|small)\.(jpg|png)$/;
const NO_SUCH_PICTURE = problem(refuse('not_found', 'There is no such picture.'));

export function uploadRoute(api: Api, save: SavePicture): void {
  withFileBodies(api, (files) => {
    const schema = {
      'x-role': 'manager' as const,
      summary: 'Upload a JPEG, PNG or WebP picture as the body. Its URL serves as any imageUrl or logoUrl.',
      response: { 201: Type.Object({ url: Type.String() }) },
    };
    files.post('/v1/admin/pictures', { schema }, async (request, reply) => {
      const url = await save(bytesOf(request, MAX_PICTURE_BYTES));
      // The log names a picture once a sale or the look uses it.
      noteChanges(request, 'nothing');
      return reply.code(201).send({ url });
    });
  });
}

export function pictureRoute(queries: PictureQueries, admit: PublicReadParts['admit']): FastRoute {
  const reads = new Batcher<null, string, string | null>(READS, (_key, names) =>
    Promise.all(names.map((name) => queries.readPicture(name))),
  );
  const answers = new LRUCache<string, Answer>({
    maxSize: MAX_BYTES_IN_MEMORY,
    sizeCalculation: ({ body }) => body.length,
    ignoreFetchAbort: true,
    async fetchMethod(name) {
      const base64 = await reads.add(null, name);
      if (!base64) return undefined;
      const found = answer(
        200,
        name.endsWith('.png') ? 'image/png' : 'image/jpeg',
        FOR_A_YEAR,
        Buffer.from(base64, 'base64'),
      );
      found.headers.push('x-content-type-options', 'nosniff');
      return found;
    },
  });
  return {
    method: 'GET',
    path: '/v1/pictures/{name}',
    describe: {
      tags: ['pages'],
      summary: 'An uploaded picture, named by its hash.',
      parameters: [pathParameter('name')],
      responses: { 200: { description: 'The picture.' } },
    },
    async handle(response, [name = '']) {
      const refusal = await admit(response);
      if (refusal) return problem(refusal);
      return (NAME.test(name) && (await answers.fetch(name))) || NO_SUCH_PICTURE;
    },
  };
}
