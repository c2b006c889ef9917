import Type from 'typebox';
import { ItemImport } from '../contract/admin-views.ts';
import { invalid, orThrow, Refused, refuse } from '../contract/refusals.ts';
import { MAX_SALE_DOCUMENT_BYTES } from '../contract/sale-document.ts';
import { Shaped, Strict } from '../contract/schema.ts';
import { SeriesDocument, SeriesId, SeriesReport, SlotView, StoredSeries } from '../contract/series.ts';
import { addDays, dayOf, instantOf } from '../contract/wall-time.ts';
import { notesOn, UploadQuery, uploadOf, withFileBodies } from '../files/uploads.ts';
import type { Clock } from '../platform/clock.ts';
import type { Api } from '../platform/http/api.ts';
import { differences } from '../sales/describe-changes.ts';
import type { SaleEditor } from '../sales/editor.ts';
import { noteChanges } from '../staff/action-log.ts';
import { documentOf, type Planner } from './planner.ts';
import type { SeriesQueries } from './queries.ts';
import { readSlotFile } from './slot-file.ts';
import { isInTimetable, readSeries, slotAt, slotNamed } from './timetable.ts';
import { reportOnSeries, viewSlots } from './views.ts';

const PATH = '/v1/admin/series/:id';
const MAX_FILE_BYTES = 10_000_000;
const params = Type.Object({ id: SeriesId });
const Month = Shaped('^2\\d{3}-(0[1-9]|1[0-2])$', 'a month, such as 2030-01');

interface Parts {
  queries: SeriesQueries;
  bulk: SeriesQueries;
  planner: Planner;
  editor: SaleEditor;
  clock: Clock;
}

export function seriesRoutes(api: Api, { queries, bulk, planner, editor, clock }: Parts): void {
  async function find(id: string): Promise<StoredSeries> {
    return (await queries.readSeriesById(id)) ?? orThrow<never>(refuse('not_found', 'There is no such series.'));
  }
  const reading = (summary: string) => ({ 'x-role': 'viewer' as const, summary, params });

  api.get(
    '/v1/admin/series',
    {
      schema: {
        'x-role': 'viewer',
        summary: 'The series.',
        response: { 200: Type.Object({ series: Type.Array(StoredSeries) }) },
      },
    },
    async () => ({ series: await bulk.listSeries() }),
  );

  api.get(PATH, { schema: { ...reading('Read a series.'), response: { 200: StoredSeries } } }, (request) =>
    find(request.params.id),
  );

  api.put(
    PATH,
    {
      bodyLimit: MAX_SALE_DOCUMENT_BYTES,
      schema: {
        'x-role': 'manager',
        summary: 'Create or update a series. Its sales that have neither opened nor been edited follow it.',
        params,
        body: SeriesDocument,
        response: { 200: StoredSeries, 201: StoredSeries },
      },
    },
    async (request, reply) => {
      const { id } = request.params;
      if ((request.body.id ?? id) !== id) throw invalid(`id "${request.body.id}" differs from the series in the URL.`);
      const series = readSeries(id, request.body);
      const sample = slotAt(series, addDays(dayOf(clock.now(), series.timeZone), 1), '12:00');
      await editor.check(sample.id, documentOf(series, sample));
      const before = await queries.readSeriesById(id);
      const { created } = orThrow(await queries.saveSeries(series));
      noteChanges(
        request,
        differences({ ...before, ...before?.sale, sale: null }, { ...series, ...series.sale, sale: null }, ''),
      );
      await planner.follow(series);
      return reply.code(created ? 201 : 200).send(series);
    },
  );

  api.get(
    `${PATH}/slots`,
    {
      schema: {
        ...reading("A month's slots."),
        querystring: Strict({ month: Month }),
        response: { 200: Type.Object({ slots: Type.Array(SlotView) }) },
      },
    },
    async (request) => {
      const series = await find(request.params.id);
      const first = `${request.query.month}-01`;
      const startOf = (day: string) => instantOf(`${day}T00:00`, series.timeZone);
      return {
        slots: await viewSlots(
          bulk,
          series,
          [startOf(first), startOf(`${addDays(first, 31).slice(0, 8)}01`)],
          clock.now(),
        ),
      };
    },
  );

  api.put(
    `${PATH}/slots/:slot`,
    {
      schema: {
        'x-role': 'manager',
        summary: 'Skip a slot or bring it back. With `made`, its sale is made now, so that it can be edited.',
        params: Type.Object({ id: SeriesId, slot: Type.String() }),
        body: Strict({ skipped: Type.Boolean(), made: Type.Optional(Type.Boolean()) }),
        response: { 200: Type.Object({}) },
      },
    },
    async (request) => {
      const series = await find(request.params.id);
      const slot = slotNamed(series, request.params.slot);
      if (!slot || !isInTimetable(series, slot)) throw new Refused(refuse('not_found', 'The series has no such slot.'));
      if (slot.closesAt <= clock.now()) throw new Refused(refuse('closed'));
      await planner.setSkipped(series, slot, request.body.skipped);
      if (request.body.made) await planner.follow(series, [slot]);
      noteChanges(request, [`${slot.day} ${slot.time} skipped: ${request.body.skipped}`]);
      return {};
    },
  );

  api.get(
    `${PATH}/report`,
    { schema: { ...reading('What its sales have sold, by day and in all.'), response: { 200: SeriesReport } } },
    async (request) => reportOnSeries(bulk, (await find(request.params.id)).id, clock.now()),
  );

  withFileBodies(api, (files) => {
    const schema = {
      'x-role': 'manager' as const,
      summary: 'Give slots their own items, from a file of items that also has the columns date and time.',
      params,
      querystring: UploadQuery,
      response: { 200: ItemImport },
    };
    files.post(`${PATH}/items.csv`, { schema }, async (request) => {
      const [series, now] = [await find(request.params.id), clock.now()];
      const { slots, reading: table } = await readSlotFile(uploadOf(request, MAX_FILE_BYTES), series, now);
      const edited = (await queries.listSales(now, { series: series.id })).filter(
        (sale) => sale.series?.edition !== sale.edition,
      );
      const coming = slots.filter(([{ opensAt }]) => opensAt > now);
      const [fixed] = coming.find(([slot]) => edited.some(({ id }) => id === slot.id)) ?? [];
      if (fixed)
        throw invalid(
          `The sale at ${fixed.time} on ${fixed.day} has been edited by itself. Import its items there, and leave its rows out here.`,
        );
      const all = coming.flatMap(([, items]) => items);
      if (coming[0])
        await editor.check(series.id, {
          ...documentOf(series, coming[0][0]),
          items: all.map((item, index) => ({ ...item, sku: String(index) })),
        });
      const changes = coming.map(
        ([{ day, time }, items]) =>
          `${day} ${time}: ${items.map(({ name, stock }) => `${name} × ${stock}`).join(', ')}`,
      );
      const notes = notesOn(request.query, table, coming);
      noteChanges(request, notes.preview ? 'nothing' : changes);
      if (!notes.preview) {
        await queries.savePlans(
          series.id,
          coming.map(([slot, items]) => [slot.id, { items }]),
        );
        await planner.follow(series);
      }
      return {
        added: all.length,
        updated: 0,
        changes,
        unchanged: coming.length === 0 ? 'All of its slots have opened.' : undefined,
        ...notes,
      };
    });
  });
}
