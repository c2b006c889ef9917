import { useContext, useState } from 'preact/hooks';
import type { LiveSale, LiveView } from '../../src/contract/admin-views.ts';
import { asksForDetails } from '../../src/contract/details-form.ts';
import { hasLine } from '../../src/contract/entry-kinds.ts';
import type { Role } from '../../src/contract/roles.ts';
import type { StoredSale } from '../../src/contract/sale-document.ts';
import { useAction, useAdmin, useRead } from './api.ts';
import { BuyerList } from './buyer-list.tsx';
import { Codes } from './codes.tsx';
import { EntryGroups } from './entry-groups.tsx';
import { ItemImport } from './files.tsx';
import { Live } from './live.tsx';
import { Orders } from './orders/orders.tsx';
import { Shipping } from './orders/shipping.tsx';
import { Badge, Button, Outcome, Tabs, When, Zone } from './parts.tsx';
import { Payments } from './payments.tsx';
import { ReportTab } from './report-tab.tsx';
import { allowed, Only, useMay } from './roles.tsx';
import { draftOf } from './sale-form/draft.ts';
import { editOf } from './sale-form/edit-of.ts';
import { gapsOf } from './sale-form/gaps.ts';
import { readDraft } from './sale-form/read-draft.ts';
import { SaleForm } from './sale-form/sale-form.tsx';
import { useDraft } from './sale-form/use-draft.ts';
import { CopySale, EmbedTag } from './sale-tools.tsx';
import { useWords } from './words.ts';

const TAB_NEEDS: Record<string, Role> = {
  orders: 'support',
  shipping: 'support',
  files: 'support',
  entries: 'support',
  payments: 'support',
  edit: 'manager',
};

interface Props {
  id: string;
  tab: string;
  /** The orders start with a search for this. */
  sought: string | undefined;
  live: LiveView | undefined;
}

export function SaleView(props: Props) {
  const stored = useRead<StoredSale>(`/v1/admin/sales/${props.id}`);
  const shopZone = useContext(Zone);
  if (!stored.data) return <Outcome of={stored} />;
  return (
    <Zone.Provider value={stored.data.timeZone ?? shopZone}>
      <Sale {...props} sale={stored.data} onChange={(saved) => (saved ? stored.show(saved) : stored.reload())} />
    </Zone.Provider>
  );
}

function Sale({
  id,
  tab: asked,
  sought,
  live,
  sale,
  onChange,
}: Props & { sale: StoredSale; onChange(sale?: StoredSale): void }) {
  const t = useWords();
  const may = useMay();
  const admin = useAdmin();
  const route = `/v1/admin/sales/${id}`;
  const counts = useRead<LiveSale>(`${route}/live`, 1000);
  const reload = () => [onChange(), counts.reload()];
  const [action, saving] = [useAction(reload), useAction()];
  const editing = useDraft(id, sale);
  const [triedToPublish, setTriedToPublish] = useState(false);
  const gaps = triedToPublish && sale.draft ? gapsOf(sale, t) : [];

  const applies = { entries: hasLine(sale), payments: Boolean(sale.payWith?.length), shipping: asksForDetails(sale) };
  const tabs = allowed(
    Object.fromEntries(Object.entries(t.tabs).filter(([name]) => Reflect.get(applies, name) ?? true)),
    TAB_NEEDS,
    may,
  );
  const tab = asked in tabs ? asked : 'live';
  const toggle = (field: 'draft' | 'archived') =>
    admin.editSale(id, { changes: [{ field, from: sale[field], to: !sale[field] }] });

  async function save(): Promise<StoredSale> {
    const seen = editing.seen as StoredSale;
    const saved = await admin.editSale(id, editOf(seen, readDraft(draftOf(seen), seen, t).document, editing.read()));
    onChange(saved);
    editing.drop();
    return saved;
  }

  async function publish() {
    if (editing.isEdited) location.assign(`#/sales/${id}/edit`);
    const saved = editing.isEdited ? await save() : sale;
    setTriedToPublish(true);
    if (gapsOf(saved, t).length === 0) await toggle('draft');
  }
  const askToPublish = editing.isEdited
    ? t.life.askSaveAndPublish
    : gapsOf(sale, t).length === 0
      ? t.life.askPublish
      : undefined;
  const isUnderWay = !sale.draft && Date.parse(sale.opensAt) < Date.now();

  return (
    <>
      <div class="title">
        <h1>{sale.name}</h1>
        {counts.data && <Badge state={sale.draft ? 'draft' : counts.data.state} />}
        <span class="fine">
          <When time={sale.opensAt} /> – <When time={sale.closesAt} />
        </span>
        <PageLink sale={sale} />
        {sale.series && (
          <a class="link" href={`#/series/${sale.series.id}`}>
            {t.series.ofSlot}
          </a>
        )}
        <Only needs="manager">
          {sale.draft && (
            <button type="button" class="main" onClick={() => action.run(publish, askToPublish)}>
              {t.life.publish}
            </button>
          )}
          {(sale.draft || counts.data?.state === 'closed') && (
            <Button onClick={() => action.run(() => toggle('archived'))}>
              {sale.archived ? t.life.restore : t.life.archive}
            </Button>
          )}
          {sale.paused ? (
            <Button onClick={() => action.run(() => admin.call('POST', `${route}/resume`))}>{t.resume}</Button>
          ) : (
            !sale.draft && (
              <Button onClick={() => action.run(() => admin.call('POST', `${route}/pause`), t.ask.pause)}>
                {t.pause}
              </Button>
            )
          )}
        </Only>
      </div>
      <Outcome of={action} />
      {gaps.length > 0 && (
        <div class="alert" role="alert">
          {t.life.cannotPublish}
          <ul>
            {gaps.map((gap) => (
              <li key={gap}>{gap}</li>
            ))}
          </ul>
        </div>
      )}
      <Tabs label={sale.name} base={`#/sales/${id}/`} current={tab} names={tabs} />
      {editing.isEdited && tab !== 'edit' && <p class="alert">{t.form.unsaved}</p>}
      {tab === 'entries' && (
        <EntryGroups sale={id} isDrawn={Boolean(counts.data?.room?.drawKey ?? counts.data?.room?.beacon)} />
      )}
      {tab === 'live' && live && counts.data && <Live sale={sale} live={live} counts={counts.data} onChange={reload} />}
      {tab === 'payments' && <Payments sale={id} />}
      {tab === 'report' && <ReportTab sale={id} />}
      {tab === 'orders' && <Orders key={sought} route={`${route}/orders`} sought={sought} />}
      {tab === 'shipping' && <Shipping sale={id} />}
      {tab === 'files' && (
        <>
          <Only needs="manager">
            <ItemImport sale={id} onDone={reload} />
          </Only>
          <BuyerList sale={id} />
          <Only needs="manager">
            <Codes sale={id} />
          </Only>
        </>
      )}
      {tab === 'edit' && (
        <>
          <SaleForm
            editing={editing}
            result={saving}
            saveLabel={t.save}
            onSave={() => saving.run(() => save().then(() => t.saved), isUnderWay ? t.ask.editOpen : undefined)}
          />
          <CopySale sale={sale} />
          <EmbedTag sale={id} />
        </>
      )}
    </>
  );
}

function PageLink({ sale: { id, draft } }: { sale: StoredSale }) {
  const t = useWords();
  const preview = useRead<{ path: string }>(draft ? `/v1/admin/sales/${id}/preview` : undefined, 600_000).data;
  return (
    <a class="link" target="_blank" rel="noopener" href={draft ? preview?.path : `/s/${id}`}>
      {draft ? t.life.preview : t.buyersPage}
    </a>
  );
}
