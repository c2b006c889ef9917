import { CodesImport, CodesView } from '../../contract/admin-views.ts';
import type { Role } from '../../contract/roles.ts';
import { notesOn, UploadQuery, uploadOf, withFileBodies } from '../../files/uploads.ts';
import type { Api } from '../../platform/http/api.ts';
import type { Catalog } from '../../sales/catalog.ts';
import { findSaleOrDraft, SaleParams } from '../../sales/find-sale.ts';
import { noteChanges } from '../../staff/action-log.ts';
import { readCodeFile } from '../codes/code-file.ts';
import type { Policies } from '../policy.ts';
import type { AdmissionQueries } from '../queries.ts';

const PATH = '/v1/admin/sales/:sale/codes';
const MAX_FILE_BYTES = 20_000_000;

export interface CodeRouteParts {
  catalog: Catalog;
  policies: Policies;
  queries: AdmissionQueries;
}

export function codeRoutes(api: Api, { catalog, policies, queries }: CodeRouteParts): void {
  const about = (role: Role, summary: string) => ({
    'x-role': role,
    summary,
    params: SaleParams,
    response: { 200: CodesView },
  });

  api.get(PATH, { schema: about('viewer', "Count a sale's presale codes and their uses.") }, async ({ params }) =>
    queries.countCodes((await findSaleOrDraft(catalog, params.sale)).id),
  );

  withFileBodies(api, (files) => {
    const schema = {
      ...about(
        'manager',
        "Replace a sale's presale codes from a CSV or .xlsx file with a code column, and optionally uses.",
      ),
      querystring: UploadQuery,
      response: { 200: CodesImport },
    };
    files.put(PATH, { schema }, async (request) => {
      const { id } = await findSaleOrDraft(catalog, request.params.sale);
      const { codes, reading } = await readCodeFile(uploadOf(request, MAX_FILE_BYTES), id);
      const notes = notesOn(request.query, reading, [...codes]);
      noteChanges(request, notes.preview ? 'nothing' : [`codes: ${codes.size}`]);
      if (notes.preview) {
        return { count: codes.size, uses: [...codes.values()].reduce((sum, uses) => sum + uses), used: 0, ...notes };
      }
      // The door closes first, so that a failure between the two steps leaves no presale open to everyone.
      await policies.put(await queries.setNeedsCode(id, true));
      await queries.replaceCodes(id, [...codes]);
      return { ...(await queries.countCodes(id)), ...notes };
    });
  });

  api.delete(
    PATH,
    { schema: about('manager', "Remove a sale's presale codes, which opens it to everyone.") },
    async ({ params }) => {
      const { id } = await findSaleOrDraft(catalog, params.sale);
      await policies.put(await queries.setNeedsCode(id, false));
      await queries.replaceCodes(id, []);
      return queries.countCodes(id);
    },
  );
}
