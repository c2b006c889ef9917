import { useRef, useState } from 'preact/hooks';
import type { BuyerClient } from '../../src/client/buyer.ts';
import { EMAIL_INPUT } from '../shared/email-input.ts';
import { sessionStore } from '../shared/storage.ts';
import { Countdown } from './figures.tsx';
import { Complaint, useSubmission } from './forms.tsx';
import type { LiveSale } from './use-sale.ts';
import { phaseOf } from './view.ts';
import { useWords } from './words.ts';

const PHONE = { type: 'tel', autocomplete: 'tel' } as const;
const PASSWORD = { type: 'password', minLength: 8, maxLength: 200 } as const;

interface Props {
  client: BuyerClient;
  onToken(token: string): void;
}

export function PasswordForm({ client, offersSignUp, onToken }: Props & { offersSignUp: boolean }) {
  const words = useWords();
  const form = useSubmission({ unauthenticated: 'wrong_password', invalid_request: 'bad_account' });
  // iOS 15 does not say which button submitted a form. Enter counts as a click on the first.
  const pressed = useRef<'signUp' | 'logIn'>('logIn');
  const submit = form.handle(async ({ name = '', password = '' }) =>
    onToken((await client[pressed.current](name, password)).token),
  );
  return (
    <form onSubmit={submit}>
      <label>
        {words.name}
        <input name="name" required maxLength={100} autocomplete="username" autocapitalize="none" />
      </label>
      <label>
        {words.password}
        <input name="password" {...PASSWORD} required autocomplete="current-password" />
      </label>
      <Complaint cause={form.cause} />
      <button type="submit" class="primary" aria-disabled={form.isBusy} onClick={() => (pressed.current = 'logIn')}>
        {words.logIn}
      </button>
      {offersSignUp && (
        <button
          type="submit"
          class="secondary"
          aria-disabled={form.isBusy}
          onClick={() => (pressed.current = 'signUp')}
        >
          {words.signUp}
        </button>
      )}
    </form>
  );
}

/** `againAt` is by the server's clock. */
interface Asked {
  to: string;
  isNew: boolean;
  againAt: number;
}

export function CodeForm({ client, live, way, onToken }: Props & { live: LiveSale; way: 'email' | 'phone' | 'reset' }) {
  const words = useWords();
  const isPhone = way === 'phone';
  const [askedKey, own] = isPhone ? ['textAsked', words.byPhone] : ['codeAsked', words];
  const recipientOf = (to: string) => (isPhone ? { phone: to } : to);
  // A phone may reload the page while its owner reads their mail.
  const [asked, setAsked] = useState(sessionStore.get<Asked>(askedKey));
  const asking = useSubmission(
    isPhone ? { invalid_request: 'bad_phone', wrong_state: 'no_texts' } : { invalid_request: 'bad_email' },
  );
  const answering = useSubmission({ unauthenticated: 'wrong_code', forbidden: 'wrong_old_password' });
  const now = live.now ?? Date.now();
  function noteAsked(next: Asked | undefined) {
    sessionStore.set(askedKey, next);
    setAsked(next);
  }
  async function ask(to: string) {
    const { isNew, againInSeconds } = await client.askForCode(recipientOf(to));
    noteAsked({ to, isNew, againAt: now + (againInSeconds + 1) * 1000 });
  }

  if (!asked) {
    return (
      <form key="ask" onSubmit={asking.handle(({ to = '' }) => ask(to))}>
        <label>
          {isPhone ? words.details.phone : words.email}
          <input
            name="to"
            required
            maxLength={isPhone ? 40 : 100}
            {...(isPhone ? PHONE : { ...EMAIL_INPUT, autocomplete: 'email' })}
          />
        </label>
        <Complaint cause={asking.cause} />
        <button type="submit" class="primary" aria-disabled={asking.isBusy}>
          {words.sendCode}
        </button>
      </form>
    );
  }
  const answer = answering.handle(async ({ code = '', password, newPassword }) => {
    const { token } = await client.logInWithCode(recipientOf(asked.to), code, {
      password: password || undefined,
      newPassword,
    });
    noteAsked(undefined);
    onToken(token);
  });
  return (
    <form key="answer" onSubmit={answer}>
      <p role="status">
        {phaseOf(live) === 'closed'
          ? words.codeSent.ifKnown(asked.to)
          : asked.isNew
            ? own.codeSent.now(asked.to)
            : words.codeSent.earlier(asked.to)}
      </p>
      <label>
        {own.signInCode}
        <input name="code" required maxLength={40} inputMode="numeric" autocomplete="one-time-code" />
      </label>
      {live.sale.signInWith ? null : way === 'reset' ? (
        <label>
          {words.newPassword}
          <input name="newPassword" {...PASSWORD} required autocomplete="new-password" />
        </label>
      ) : (
        <details>
          <summary class="link fine">{words.hadPassword}</summary>
          <label>
            {words.oldPassword}
            <input name="password" {...PASSWORD} autocomplete="current-password" />
          </label>
        </details>
      )}
      <Complaint cause={answering.cause} />
      <button type="submit" class="primary" aria-disabled={answering.isBusy}>
        {words.logIn}
      </button>
      <div class="line wrapping fine">
        {now < asked.againAt ? (
          <Countdown label={words.anotherCodeIn} until={new Date(asked.againAt).toISOString()} now={now} />
        ) : (
          <button type="button" class="link" onClick={() => asking.run(() => ask(asked.to))}>
            {words.sendAgain}
          </button>
        )}
        <button type="button" class="link" onClick={() => noteAsked(undefined)}>
          {own.otherAddress}
        </button>
      </div>
      <Complaint cause={asking.cause} />
    </form>
  );
}
