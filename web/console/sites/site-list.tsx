import type { SiteView } from '../../../src/contract/site.ts';
import { useRead } from '../api.ts';
import { Badge, Card, Outcome, Table, When } from '../parts.tsx';
import { Only } from '../roles.tsx';
import { useWords } from '../words.ts';
import { SitePanel } from './site-panel.tsx';

export function Sites({ id }: { id: string | undefined }) {
  const t = useWords();
  const read = useRead<{ sites: SiteView[] }>('/v1/admin/sites', 1000);
  const sites = read.data?.sites;
  const site = sites?.find((each) => each.id === id);
  if (site) return <SitePanel key={id} site={site} onChange={read.reload} />;
  return (
    <Card title={t.sections.sites}>
      <p class="fine">{t.sites.hint}</p>
      <Only needs="manager">
        <p class="actions">
          <a class="button main" href="#/new/site">
            {t.sites.new}
          </a>
        </p>
      </Only>
      <Outcome of={read} />
      <Table
        heads={[t.sites.name, t.state, t.fields.opensAt, t.waiting]}
        rows={sites?.map(({ id, name, state, opensAt, waiting }) => [
          <a class="link" href={`#/sites/${id}`}>
            {name}
          </a>,
          <Badge state={state} />,
          <When time={opensAt} />,
          waiting.toLocaleString(),
        ])}
      />
    </Card>
  );
}
