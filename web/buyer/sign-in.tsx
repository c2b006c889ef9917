import { useRef, useState } from 'preact/hooks';
import { BuyerClient } from '../../src/client/buyer.ts';
import type { PublicSale } from '../../src/client/index.ts';
import { noticeOf } from './use-orders.ts';
import { loginAddress } from './use-session.ts';
import { type Notice, useWords } from './words.ts';

interface Props {
  sale: PublicSale;
  apiUrl: string;
  onToken(token: string): void;
  onNotice(notice?: Notice): void;
}

const OF_THE_FORM: Partial<Record<Notice, Notice>> = {
  unauthenticated: 'wrong_password',
  invalid_request: 'bad_account',
};

export function AccountForm({ sale, apiUrl, onToken, onNotice }: Props) {
  const words = useWords();
  const [isBusy, setBusy] = useState(false);
  // iOS 15 does not say which button submitted a form. Enter counts as a click on the first.
  const pressed = useRef<'signUp' | 'logIn'>('logIn');

  async function submit(event: SubmitEvent) {
    event.preventDefault();
    const form = new FormData(event.target as HTMLFormElement);
    const action = pressed.current;
    setBusy(true);
    onNotice();
    await new BuyerClient({ url: apiUrl, sale: sale.id })
      [action](String(form.get('name')), String(form.get('password')))
      .then(
        ({ token }) => onToken(token),
        (error) => onNotice(OF_THE_FORM[noticeOf(error)] ?? noticeOf(error)),
      );
    setBusy(false);
  }

  return (
    <form class="card" onSubmit={submit}>
      <h2>{words.signIn}</h2>
      <label>
        {words.name}
        <input name="name" required maxLength={100} autocomplete="username" autocapitalize="none" />
      </label>
      <label>
        {words.password}
        <input name="password" type="password" required minLength={8} maxLength={200} autocomplete="current-password" />
      </label>
      <button type="submit" class="primary" disabled={isBusy} onClick={() => (pressed.current = 'logIn')}>
        {words.logIn}
      </button>
      <button type="submit" class="secondary" disabled={isBusy} onClick={() => (pressed.current = 'signUp')}>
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
