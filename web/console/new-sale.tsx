import { refusalCodeOf } from '../../src/client/retry.ts';
import { useAction, useAdmin } from './api.ts';
import { SaleForm } from './sale-form/sale-form.tsx';
import { useDraft } from './sale-form/use-draft.ts';
import { idFrom } from './typed.ts';
import { useWords } from './words.ts';

export function NewSale() {
  const t = useWords();
  const admin = useAdmin();
  const action = useAction();
  const editing = useDraft('new', { accounts: true, listed: true });

  const exists = (id: string) =>
    admin
      .call('GET', `/v1/admin/sales/${id}`)
      .catch((error) => (refusalCodeOf(error) === 'not_found' ? false : Promise.reject(error)));

  async function create() {
    const document = editing.read();
    if (document.id && (await exists(document.id))) throw new Error(t.idTaken);
    const { id } = await admin.applySale(document.id ?? idFrom(document.name, editing.draft.tag), {
      ...document,
      draft: true,
    });
    editing.drop();
    location.assign(`#/sales/${id}/edit`);
    scrollTo(0, 0);
  }

  return (
    <>
      <h1>{t.newSale}</h1>
      <SaleForm editing={editing} result={action} saveLabel={t.form.saveDraft} onSave={() => action.run(create)} />
    </>
  );
}
