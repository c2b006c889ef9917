import { useState } from 'preact/hooks';
import type { Caller } from '../../src/contract/staff.ts';
import { qrCodeOf } from '../shared/qr-code.ts';
import { useAction, useAdmin } from './api.ts';
import { Button, Card, Field, Form, Outcome, ShownOnce } from './parts.tsx';
import { explain, readNewPassword } from './sign-in.tsx';
import { useWords } from './words.ts';

export function Password() {
  const t = useWords();
  const admin = useAdmin();
  const [changes, setChanges] = useState(0);
  const action = useAction(() => setChanges(changes + 1));
  async function change({ present, ...values }: Record<string, string>) {
    const json = { password: present, newPassword: readNewPassword(values, t) };
    await admin.call('PUT', '/admin/password', { json }).catch(explain('forbidden', t.account.wrongPassword));
    return t.account.changed;
  }
  return (
    <Card title={t.team.password}>
      <Form key={changes} onSubmit={(values) => action.run(() => change(values))}>
        <Field label={t.account.present} name="present" type="password" autocomplete="current-password" required />
        <Field label={t.team.newPassword} name="password" type="password" autocomplete="new-password" required />
        <Field label={t.team.passwordAgain} name="again" type="password" autocomplete="new-password" required />
        <button type="submit">{t.account.change}</button>
      </Form>
      <Outcome of={action} />
    </Card>
  );
}

export function SecondFactor({ state, onChange }: { state: Caller['secondFactor']; onChange(): void }) {
  const t = useWords();
  const admin = useAdmin();
  const action = useAction();
  const [offered, setOffered] = useState<{ secret: string; uri: string }>();
  const [recoveryCodes, setRecoveryCodes] = useState<string[]>();
  const send = <Answer,>(method: string, path: string, json: object) =>
    admin
      .call<Answer>(method, `/admin/second-factor${path}`, { json })
      .catch(explain('forbidden', t.account.wrongPassword))
      .catch(explain('second_factor_required', t.account.wrongCode));

  async function start() {
    // The address keeps this page open when a factor that was missing is there, so that its codes are seen.
    location.assign('#/account');
    setOffered(await admin.call('POST', '/admin/second-factor/secrets'));
  }
  async function setUp(values: Record<string, string>) {
    setRecoveryCodes(
      (await send<{ recoveryCodes: string[] }>('PUT', '', { ...values, secret: offered?.secret })).recoveryCodes,
    );
    setOffered(undefined);
    onChange();
  }
  async function remove(values: Record<string, string>) {
    await send('POST', '/removal', values);
    setRecoveryCodes(undefined);
    onChange();
  }

  const password = (
    <Field label={t.account.present} name="password" type="password" autocomplete="current-password" required />
  );
  return (
    <Card title={t.account.secondFactor}>
      <p>{t.account.states[state ?? 'off']}</p>
      {recoveryCodes && <ShownOnce hint={t.account.keepCodes} text={recoveryCodes.join('\n')} />}
      {offered ? (
        <>
          <p>{t.account.scan}</p>
          <img class="qr-code" src={qrCodeOf(offered.uri)} alt="" />
          <code class="secret">{offered.secret}</code>
          <Form onSubmit={(values) => action.run(() => setUp(values))}>
            <Field label={t.account.code} name="code" autocomplete="one-time-code" required />
            {password}
            <button type="submit" class="main">
              {t.turnOn}
            </button>
          </Form>
        </>
      ) : state === 'on' ? (
        <Form onSubmit={(values) => action.run(() => remove(values))}>
          {password}
          <button type="submit">{t.turnOff}</button>
        </Form>
      ) : (
        <p>
          <Button onClick={() => action.run(start)}>{t.account.setUp}</Button>
        </p>
      )}
      <Outcome of={action} />
    </Card>
  );
}
