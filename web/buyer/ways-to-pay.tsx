import { LinkedText } from '../shared/linked-text.tsx';
import { lazy } from './lazy.tsx';
import type { PayingProps } from './providers.tsx';
import { useWords } from './words.ts';

const Providers = lazy(async () => (await import('./providers.tsx')).Providers);

export function WaysToPay(props: PayingProps) {
  const words = useWords();
  const { order, sale } = props;
  if (sale.checkoutUrl) {
    const address = new URL(sale.checkoutUrl);
    address.searchParams.set('order', order.id);
    return (
      <a class="primary" href={address.href}>
        {words.pay}
      </a>
    );
  }
  return (
    <>
      {Boolean(sale.payWith?.length) && <Providers {...props} />}
      {sale.paymentNote && (
        <p class="prose">
          <LinkedText text={sale.paymentNote} />
        </p>
      )}
    </>
  );
}
