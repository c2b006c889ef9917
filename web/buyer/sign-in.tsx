import { useRef } from 'preact/hooks';
import { BuyerClient } from '../../src/client/buyer.ts';
import type { PublicSale } from '../../src/contract/sale-document.ts';
import { Complaint, useSubmission } from './forms.tsx';
import { loginAddress } from './token.ts';
import type { Cause } from './view.ts';
import { useWords } from './words.ts';

interface Props {
  sale: PublicSale;
  apiUrl: string;
  label: string;
  onToken(token: string): void;
}

const OF_THE_FORM: Partial<Record<Cause, Cause>> = {
  unauthenticated: 'wrong_password',
  invalid_request: 'bad_account',
};

/** A visitor goes to the shop's log-in only by their own tap, so onlookers never reach the shop. */
export function SignIn(props: Props) {
  const words = useWords();
  const { sale, label } = props;
  if (sale.accounts) return <AccountForm {...props} />;
  if (!sale.loginUrl) return <p>{words.noSignIn}</p>;
  return (
    <a class="primary" href={loginAddress(sale.loginUrl)}>
      {label}
    </a>
  );
}

function AccountForm({ sale, apiUrl, label, onToken }: Props) {
  const words = useWords();
  const form = useSubmission(OF_THE_FORM);
  // iOS 15 does not say which button submitted a form. Enter counts as a click on the first.
  const pressed = useRef<'signUp' | 'logIn'>('logIn');
  const submit = form.handle(async ({ name = '', password = '' }) => {
    onToken((await new BuyerClient({ url: apiUrl, sale: sale.id })[pressed.current](name, password)).token);
  });
  return (
    <form class="card" onSubmit={submit}>
      <h2>{label}</h2>
      <label>
        {words.name}
        <input name="name" required maxLength={100} autocomplete="username" autocapitalize="none" />
      </label>
      <label>
        {words.password}
        <input name="password" type="password" required minLength={8} maxLength={200} autocomplete="current-password" />
      </label>
      <Complaint cause={form.cause} />
      <button type="submit" class="primary" aria-disabled={form.isBusy} onClick={() => (pressed.current = 'logIn')}>
        {words.logIn}
      </button>
      <button type="submit" class="secondary" aria-disabled={form.isBusy} onClick={() => (pressed.current = 'signUp')}>
        {words.signUp}
      </button>
      {sale.loginUrl && (
        <a class="link" href={loginAddress(sale.loginUrl)}>
          {words.signInAtShop}
        </a>
      )}
    </form>
  );
}
