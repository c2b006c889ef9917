import { useState } from 'preact/hooks';
import type { SiteChange, SiteView, SiteWithKey } from '../../../src/contract/site.ts';
import { useAction, useAdmin, useRead } from '../api.ts';
import { Badge, Button, Card, Field, Figures, Folded, Form, Outcome, ShownOnce } from '../parts.tsx';
import { Only } from '../roles.tsx';
import { readCount } from '../typed.ts';
import { useWords } from '../words.ts';
import { SiteForm } from './site-form.tsx';

export function SitePanel({ site, onChange }: { site: SiteView; onChange(): void }) {
  const t = useWords();
  const admin = useAdmin();
  const action = useAction(onChange);
  const [staffLink, setStaffLink] = useState<string>();
  const route = `/v1/admin/sites/${site.id}`;
  const change = (json: SiteChange) => admin.call('PATCH', route, { json }).then(() => t.saved);
  const { paused, isOpenToAll } = site;
  const makeLink = async () => setStaffLink((await admin.call<{ url: string }>('POST', `${route}/staff-links`)).url);
  return (
    <>
      <div class="title">
        <h1>{site.name}</h1>
        {isOpenToAll ? <span class="badge">{t.sites.isOpenToAll}</span> : <Badge state={site.state} />}
      </div>
      <Figures
        figures={[
          [t.waiting, site.waiting],
          [t.sites.letIn, site.letIn],
          [t.sites.didNotCome, site.didNotCome],
          [t.sites.admitPerMinute, site.admitPerMinute],
        ]}
      />
      <Only needs="support">
        <Card title={t.sites.door}>
          <Only needs="manager">
            <Form onSubmit={({ rate = '' }) => action.run(() => change({ admitPerMinute: readCount(rate, t, 1) }))}>
              <Field key={site.admitPerMinute} label={t.sites.admitPerMinute} name="rate" first={site.admitPerMinute} />
              <button type="submit">{t.sites.setRate}</button>
            </Form>
          </Only>
          <p class="actions">
            <Only needs="manager">
              <Button onClick={() => action.run(() => change({ paused: !paused }))}>
                {paused ? t.resume : t.pause}
              </Button>
              <Button
                onClick={() =>
                  action.run(
                    () => change({ isOpenToAll: !isOpenToAll }),
                    isOpenToAll ? undefined : t.sites.askOpenToAll,
                  )
                }
              >
                {isOpenToAll ? t.sites.holdAgain : t.sites.openToAll}
              </Button>
            </Only>
            <Button onClick={() => action.run(makeLink)}>{t.sites.staffLink}</Button>
          </p>
          <Outcome of={action} />
          {staffLink && <ShownOnce hint={t.sites.staffLinkHint} text={staffLink} />}
        </Card>
      </Only>
      <Only needs="manager">
        <Folded title={t.sites.connect}>
          <Connection route={route} />
        </Folded>
        <Folded title={t.tabs.edit}>
          <SiteForm site={site} onSaved={onChange} />
        </Folded>
      </Only>
    </>
  );
}

function Connection({ route }: { route: string }) {
  const t = useWords();
  const admin = useAdmin();
  const { data: site, reload } = useRead<SiteWithKey>(route);
  const action = useAction(reload);
  if (!site) return null;
  return (
    <Card title={t.sites.connect}>
      <ShownOnce hint={t.sites.checkHint} text={`/v1/sites/${site.id}/check`} />
      <ShownOnce hint={t.sites.keyHint(site.id)} text={site.key} />
      <p class="actions">
        <Button onClick={() => action.run(() => admin.call('POST', `${route}/keys`), t.sites.askNewKey)}>
          {t.sites.newKey}
        </Button>
      </p>
      <Outcome of={action} />
    </Card>
  );
}
