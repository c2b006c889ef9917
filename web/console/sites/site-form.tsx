import { useContext, useState } from 'preact/hooks';
import type { SiteDocument, SiteView } from '../../../src/contract/site.ts';
import { wallTimeOf } from '../../../src/contract/wall-time.ts';
import { useAction, useAdmin } from '../api.ts';
import { OWN_ZONE } from '../own-zone.ts';
import { Card, Field, Form, Outcome, Zone } from '../parts.tsx';
import { idFrom, randomTag, readCount, readTime, readUrl } from '../typed.ts';
import { useWords } from '../words.ts';

const linesOf = (text = '') => text.split(/[\s,]+/).filter(Boolean);

export function SiteForm({ site, onSaved }: { site?: SiteView; onSaved(site: SiteView): void }) {
  const t = useWords();
  const admin = useAdmin();
  const action = useAction();
  const zone = useContext(Zone) ?? OWN_ZONE;
  const [tag] = useState(randomTag);

  async function save(typed: Record<string, string>) {
    const { name = '', message, opensAt = '', closesAt = '', holdsFrom, rate = '', idleMinutes = '' } = typed;
    const json: SiteDocument = {
      name,
      message: message || undefined,
      origins: linesOf(typed.origins).map((address) => new URL(readUrl(address, t)).origin),
      opensAt: readTime(opensAt, zone, t),
      closesAt: readTime(closesAt, zone, t),
      holdsFrom: holdsFrom ? readTime(holdsFrom, zone, t) : undefined,
      // The rate has a form of its own once the queue exists.
      admitPerMinute: site?.admitPerMinute ?? readCount(rate, t, 1),
      idleMinutes: readCount(idleMinutes, t, 1),
      openPaths: linesOf(typed.openPaths),
      challenge: site?.challenge,
    };
    onSaved(await admin.call('PUT', `/v1/admin/sites/${site?.id ?? idFrom(name, tag)}`, { json }));
    return t.saved;
  }

  const time = (name: 'opensAt' | 'closesAt' | 'holdsFrom', label: string) => (
    <Field
      label={`${label} · ${zone}`}
      name={name}
      type="datetime-local"
      first={site && wallTimeOf(Date.parse(site[name]), zone).slice(0, 16)}
      required={name !== 'holdsFrom'}
    />
  );
  return (
    <Card title={site ? t.tabs.edit : t.sections.sites}>
      <Form onSubmit={(typed) => action.run(() => save(typed))}>
        <Field label={t.sites.name} name="name" first={site?.name} required />
        {!site && <Field label={t.sites.admitPerMinute} name="rate" first={300} required />}
        <Field label={t.sites.idleMinutes} name="idleMinutes" first={site?.idleMinutes ?? 20} required />
        {time('opensAt', t.fields.opensAt)}
        {time('closesAt', t.fields.closesAt)}
        {time('holdsFrom', t.sites.holdsFrom)}
        <Field label={t.sites.origins} name="origins" type="prose" first={site?.origins.join('\n')} required />
        <Field label={t.sites.message} name="message" type="prose" first={site?.message} />
        <Field label={t.sites.openPaths} name="openPaths" type="prose" first={site?.openPaths?.join('\n')} />
        <p class="wide actions">
          <button type="submit" class="main">
            {t.save}
          </button>
        </p>
      </Form>
      <Outcome of={action} />
    </Card>
  );
}
