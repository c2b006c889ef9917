import type { FastifyRequest } from 'fastify';
import Type from 'typebox';
import type { Upload } from '../../operate/table.ts';
import { invalid } from '../../sale/refusals.ts';
import { Choice, Line, Strict } from '../../sale/schema.ts';
import type { Api } from '../api.ts';
import { tooLarge } from '../request.ts';

export const UploadQuery = Strict({
  charset: Type.Optional(
    Line(40, 'Such as gbk, for a file with no byte-order mark. Default: that of Content-Type, or utf-8.'),
  ),
  preview: Type.Optional(Choice(['true', 'false'], 'Says what would change, and changes nothing.')),
});

/** Adds routes whose body is a file, which the handler reads as it arrives. */
export function withFileBodies(root: Api, addRoutes: (api: Api) => void): void {
  root.register(async (api) => {
    api.removeAllContentTypeParsers();
    api.addContentTypeParser('*', (_request, _payload, done) => done(null));
    addRoutes(api);
  });
}

export function uploadOf(request: FastifyRequest<{ Querystring: { charset?: string } }>, maxBytes: number): Upload {
  const { raw, headers, query } = request;
  if (Number(headers['content-length']) > maxBytes) throw tooLarge(maxBytes);
  if (/^multipart\//i.test(headers['content-type'] ?? ''))
    throw invalid('Send the file itself as text/csv, not a form.');

  async function* bytes() {
    let size = 0;
    try {
      // Left whole, so that a refusal half-way can still be sent.
      for await (const chunk of raw.iterator({ destroyOnReturn: false })) {
        size += chunk.length;
        if (size > maxBytes) throw tooLarge(maxBytes);
        yield chunk;
      }
    } finally {
      raw.resume();
    }
  }
  const charset = query.charset ?? /charset="?([\w-]+)/i.exec(headers['content-type'] ?? '')?.[1] ?? 'utf-8';
  try {
    return { bytes: bytes(), charset: new TextDecoder(charset).encoding };
  } catch {
    throw invalid(`charset "${charset}" is not known. Try utf-8, gbk, big5 or windows-1252.`);
  }
}
