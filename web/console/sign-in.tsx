import { useState } from 'preact/hooks';
import { refusalCodeOf } from '../../src/client/retry.ts';
import { tidyText } from '../../src/contract/typed-text.ts';
import { useAction } from './api.ts';
import { Field, Form, Outcome } from './parts.tsx';
import type { KeySignIn } from './use-session.ts';
import { clientOf } from './use-session.ts';
import { type StaffWords, useWords } from './words.ts';

export function SignIn({ hasStaff, onDone }: { hasStaff: boolean; onDone(withKey?: KeySignIn): void }) {
  const t = useWords();
  const [usesKey, setUsesKey] = useState(!hasStaff);
  return (
    <main class="card sign-in">
      <h1>{t.signIn}</h1>
      {usesKey ? <WithKey onDone={onDone} /> : <WithPassword onDone={onDone} />}
      <button type="button" class="link" onClick={() => setUsesKey(!usesKey)}>
        {usesKey ? t.team.useAccount : t.team.useKey}
      </button>
    </main>
  );
}

/** Turns a refusal with this code into the form's own sentence. */
export const explain = (code: string, sentence: string) => (error: unknown) =>
  Promise.reject(refusalCodeOf(error) === code ? new Error(sentence) : error);

function WithPassword({ onDone }: { onDone(): void }) {
  const t = useWords();
  const action = useAction(onDone);
  const [needsCode, setNeedsCode] = useState(false);
  async function signIn(json: Record<string, string>) {
    try {
      await clientOf().call('POST', '/admin/session', { json }).catch(explain('unauthenticated', t.team.wrongPassword));
    } catch (error) {
      if (refusalCodeOf(error) !== 'second_factor_required') throw error;
      if (needsCode) throw new Error(t.account.wrongCode);
      setNeedsCode(true);
    }
  }
  const submit = (json: Record<string, string>) => action.run(() => signIn(json));
  return (
    <Form onSubmit={submit}>
      <Field label={t.team.email} name="email" type="email" autocomplete="username" required />
      <Field label={t.team.password} name="password" type="password" autocomplete="current-password" required />
      {needsCode && <Field label={t.account.codeOrRecovery} name="code" autocomplete="one-time-code" required />}
      <button type="submit" class="main">
        {t.signIn}
      </button>
      <Outcome of={action} />
      <p class="fine">{t.team.forgotten}</p>
    </Form>
  );
}

function WithKey({ onDone }: { onDone(withKey: KeySignIn): void }) {
  const t = useWords();
  const action = useAction();
  const submit = ({ key = '', operator = '' }: Record<string, string>) =>
    action.run(async () => {
      const withKey = { key: tidyText(key), operator: tidyText(operator) };
      await clientOf(withKey).call('GET', '/v1/admin/mode').catch(explain('unauthenticated', t.team.wrongKey));
      onDone(withKey);
    });
  return (
    <Form onSubmit={submit}>
      <Field label={t.adminKey} name="key" type="password" required />
      <Field label={t.yourName} name="operator" />
      <button type="submit" class="main">
        {t.signIn}
      </button>
      <Outcome of={action} />
    </Form>
  );
}

export function readNewPassword({ password = '', again }: Record<string, string>, t: StaffWords): string {
  if ([...password].length < 12) throw new Error(t.team.tooShort);
  if (password !== again) throw new Error(t.team.differ);
  return password;
}

export function AcceptInvitation({ invitation, onDone }: { invitation: string; onDone(): void }) {
  const t = useWords();
  const action = useAction();
  const submit = (values: Record<string, string>) =>
    action.run(async () => {
      const json = { invitation, password: readNewPassword(values, t) };
      await clientOf().call('POST', '/admin/invitations', { json }).catch(explain('not_found', t.team.noInvitation));
      onDone();
      location.replace('#/sales');
    });
  return (
    <main class="card sign-in">
      <h1>{t.team.welcome}</h1>
      <Form onSubmit={submit}>
        <Field label={t.team.newPassword} name="password" type="password" autocomplete="new-password" required />
        <Field label={t.team.passwordAgain} name="again" type="password" autocomplete="new-password" required />
        <button type="submit" class="main">
          {t.team.join}
        </button>
        <Outcome of={action} />
      </Form>
    </main>
  );
}
