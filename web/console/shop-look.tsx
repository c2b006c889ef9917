import { useState } from 'preact/hooks';
import { refusalCodeOf } from '../../src/client/retry.ts';
import { DEFAULT_ACCENT } from '../../src/contract/accent.ts';
import type { Look } from '../../src/contract/storefront.ts';
import { useAction, useAdmin, useRead } from './api.ts';
import { OWN_ZONE, ZONES } from './own-zone.ts';
import { queryOf } from './pages.tsx';
import { Button, Card, Field, Form, Outcome } from './parts.tsx';
import { PictureUpload } from './picture-upload.tsx';
import { useWords } from './words.ts';

const PICTURES = ['logoUrl', 'imageUrl'] as const;
const URL_FIELDS = ['homeUrl', 'termsUrl', 'privacyUrl'] as const;

export function ShopLook() {
  const t = useWords();
  const stored = useRead<Look>('/v1/storefront');
  return (
    <Card title={t.sections.look}>
      {stored.data ? <LookForm latest={stored.data} /> : <Outcome of={stored} />}
      <a class="link" href="/s/">
        {t.listOfSales}
      </a>
    </Card>
  );
}

function LookForm({ latest }: { latest: Look }) {
  const t = useWords();
  const admin = useAdmin();
  const action = useAction();
  // The form keeps the look as it was when it was filled in, because that is what its edits replace.
  const [seen, setSeen] = useState(latest);
  const [pictures, setPictures] = useState<Pick<Look, 'logoUrl' | 'imageUrl'>>({});
  const { logoUrl, imageUrl } = { ...seen, ...pictures };
  const shown = { logoUrl, imageUrl };
  const zones = {
    '': t.visitorsZone,
    ...Object.fromEntries([seen.timeZone ?? OWN_ZONE, ...ZONES].map((zone) => [zone, zone])),
  };
  const save = (values: Record<string, string>) =>
    action.run(async () => {
      const json = { ...Object.fromEntries(queryOf(values)), ...shown, version: seen.version };
      setSeen(await admin.call<Look>('PUT', '/v1/admin/storefront', { json }));
      return t.saved;
    });
  return (
    <>
      <Form key={seen.version} onSubmit={save}>
        <Field label={t.look.name} name="name" first={seen.name} />
        <Field label={t.look.accent} name="accent" type="color" first={seen.accent ?? DEFAULT_ACCENT} />
        <Field label={t.look.timeZone} name="timeZone" first={seen.timeZone} choices={zones} />
        {PICTURES.map((name) => (
          <div key={name} class="wide actions">
            <PictureUpload
              label={t.look[name]}
              shown={shown[name]}
              onUploaded={(url) => setPictures((others) => ({ ...others, [name]: url }))}
            />
            {t.look[name]}
            {shown[name] && (
              <Button onClick={() => setPictures({ ...pictures, [name]: undefined })}>{t.form.removePicture}</Button>
            )}
          </div>
        ))}
        {URL_FIELDS.map((name) => (
          <Field key={name} label={t.look[name]} name={name} type="url" first={seen[name]} />
        ))}
        <button type="submit" class="main">
          {t.save}
        </button>
      </Form>
      <Outcome of={action} />
      {refusalCodeOf(action.error) === 'stale' && (
        <p>
          <Button onClick={() => action.run(async () => setSeen(latest))}>{t.showLatest}</Button>
        </p>
      )}
    </>
  );
}
