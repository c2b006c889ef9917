import type { SaleReport } from '../../src/contract/report.ts';
import { useAction, useAdmin, useRead } from './api.ts';
import { saveFile } from './files.tsx';
import { Button, Outcome, When } from './parts.tsx';
import { Report } from './report.tsx';
import { useWords } from './words.ts';

/** A report reads every order of its sale, so it is repeated seldom. */
const REPORT_EVERY_MS = 60_000;

export function ReportTab({ sale }: { sale: string }) {
  const t = useWords();
  const admin = useAdmin();
  const report = useRead<SaleReport>(`/v1/admin/sales/${sale}/report`, REPORT_EVERY_MS);
  const action = useAction(report.reload);
  const download = async () => saveFile(await (await admin.exportReport(sale, t.locale)).blob(), `${sale}-report.html`);
  return (
    <>
      <Outcome of={report} />
      {report.data && (
        <>
          <p class="actions">
            <Button onClick={() => action.run(download)}>{t.report.download}</Button>
            <Button onClick={report.reload}>{t.report.refresh}</Button>
            <span class="fine">
              {t.report.asOf} <When time={report.data.madeAt} />
            </span>
          </p>
          <Outcome of={action} />
          <Report report={report.data} />
        </>
      )}
    </>
  );
}
