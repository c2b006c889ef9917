import { hash } from 'node:crypto';
import type { FastifyRequest } from 'fastify';
import Type, { type Static } from 'typebox';
import type { HiddenRows, ImportNotes, TableReading } from '../contract/admin-views.ts';
import { invalid, Refused, refuse } from '../contract/refusals.ts';
import { Choice, Line, Shaped, Strict } from '../contract/schema.ts';
import type { Api } from '../platform/http/api.ts';
import { tooLarge } from '../platform/http/request.ts';
import type { Assignments } from './header.ts';

export interface Upload {
  bytes: AsyncGenerator<Buffer>;
  /** Applies to a CSV file that has no byte-order mark. */
  charset: string;
  assignments: Assignments;
  hasHeader: boolean;
  hiddenRows: HiddenRows | undefined;
}

const Assignment = Shaped('^\\w{1,40}=.{1,100}$', 'a field, "=" and a header, such as sku=Article');

export const UploadQuery = Strict({
  charset: Type.Optional(Line(40, 'For a CSV file with no byte-order mark. Default: that of Content-Type, or utf-8.')),
  column: Type.Optional(
    Type.Union([Assignment, Type.Array(Assignment, { maxItems: 200 })], {
      'x-expected': 'a field, "=" and a header, such as sku=Article',
      description: 'Says what a column means, as field=Header or ignore=Header. It may be repeated.',
    }),
  ),
  header: Type.Optional(Choice(['true', 'false'], 'With false, the first row is data and the columns are A, B, C…')),
  hiddenRows: Type.Optional(Choice(['skip', 'include'], 'A sheet that has hidden rows is refused without this.')),
  preview: Type.Optional(Choice(['true', 'false'], 'Says what would change, and changes nothing.')),
  previewed: Type.Optional(Line(64, 'The id of a preview. The import is refused if it would do anything else.')),
});
type UploadQuery = Static<typeof UploadQuery>;

/**
 * What an import's answer says about the file. `effect` describes all that the import replaces and stores, and this
 * throws if the operator has previewed another effect.
 */
export function notesOn(query: UploadQuery, reading: TableReading, effect: unknown): ImportNotes {
  const id = hash('sha256', JSON.stringify(effect), 'base64url');
  if (query.previewed && query.previewed !== id) {
    throw new Refused(
      refuse('stale', 'The file, or what it replaces, has changed since the preview. Preview it again.'),
    );
  }
  const ignored = reading.columns.filter(({ field }) => field === null).map(({ header }) => header);
  return {
    ignoredColumns: ignored.length > 0 ? ignored : undefined,
    preview: query.preview === 'true' ? { ...reading, id } : undefined,
  };
}

/** Adds routes whose body is a file, which the handler reads as it arrives. */
export function withFileBodies(root: Api, addRoutes: (api: Api) => void): void {
  root.register(async (api) => {
    api.removeAllContentTypeParsers();
    api.addContentTypeParser('*', (_request, _payload, done) => done(null));
    addRoutes(api);
  });
}

/** Gives a body as it arrives. It throws a refusal for one that is too large, at once if the request says so. */
export function bytesOf({ raw, headers }: FastifyRequest, maxBytes: number): AsyncGenerator<Buffer> {
  if (Number(headers['content-length']) > maxBytes) throw tooLarge(maxBytes);
  if (/^multipart\//i.test(headers['content-type'] ?? ''))
    throw invalid('Send the file itself as the body, not a form.');

  async function* bytes() {
    let size = 0;
    try {
      // The request is not destroyed when reading stops, so that a refusal half-way can still be sent.
      for await (const chunk of raw.iterator({ destroyOnReturn: false })) {
        size += chunk.length;
        if (size > maxBytes) throw tooLarge(maxBytes);
        yield chunk;
      }
    } finally {
      raw.resume();
    }
  }
  return bytes();
}

export function uploadOf(request: FastifyRequest<{ Querystring: UploadQuery }>, maxBytes: number): Upload {
  const { headers, query } = request;
  const bytes = bytesOf(request, maxBytes);
  const charset = query.charset ?? /charset="?([\w-]+)/i.exec(headers['content-type'] ?? '')?.[1] ?? 'utf-8';
  const assignments = [query.column ?? []].flat().map((text) => {
    const [field = '', header = ''] = text.split(/=(.*)/);
    return { field, header };
  });
  const choices = { assignments, hasHeader: query.header !== 'false', hiddenRows: query.hiddenRows };
  try {
    return { bytes, charset: new TextDecoder(charset).encoding, ...choices };
  } catch {
    throw invalid(`charset "${charset}" is not known. Some that are: utf-8, windows-1252, gbk, big5, shift_jis.`);
  }
}
