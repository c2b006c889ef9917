import type { PageData } from '../../src/contract/storefront.ts';
import { EmbeddedSale } from './embedded-sale.tsx';
import { Preview } from './preview.tsx';
import { QueuePage } from './queue-page.tsx';
import { SaleListPage } from './sale-list.tsx';
import { StopReminders } from './stop-reminders.tsx';
import { useWords } from './words.ts';

/** A crowd comes for a sale's own page, so the script of every other is loaded apart. */
export function OtherPage({ data }: { data: Exclude<PageData, { kind: 'sale' }> }) {
  const words = useWords();
  const { look, apiUrl } = data;
  if (data.kind === 'embed') return <EmbeddedSale first={data.sale} look={look} apiUrl={apiUrl} />;
  if (data.kind === 'preview') return <Preview sale={data.sale} look={look} />;
  if (data.kind === 'queue') return <QueuePage first={data.sale} origins={data.origins} apiUrl={apiUrl} />;
  if (data.kind === 'list') return <SaleListPage first={data.sales} look={look} apiUrl={apiUrl} />;
  if (data.kind === 'stopReminders') return <StopReminders />;
  if (data.kind !== 'missing' && data.kind !== 'brokenLink') return null;
  return (
    <main class="offer">
      <h1>{words[data.kind].title}</h1>
      <p>{words[data.kind].advice}</p>
    </main>
  );
}
