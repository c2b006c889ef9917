import { useState } from 'preact/hooks';
import type { Role } from '../../src/contract/roles.ts';
import { ROLES, STAFF_ROLES } from '../../src/contract/roles.ts';
import type { Invitation, KeyView, MemberView } from '../../src/contract/staff.ts';
import { useAction, useAdmin, useRead } from './api.ts';
import { Button, Card, Field, Form, Outcome, ShownOnce, Table, When } from './parts.tsx';
import { Tick } from './sale-form/controls.tsx';
import { explain } from './sign-in.tsx';
import type { StaffWords } from './words.ts';
import { useWords } from './words.ts';

const namesOf = (roles: readonly Role[], t: StaffWords) =>
  Object.fromEntries(roles.map((role) => [role, t.team.roles[role]]));

export function Staff() {
  const t = useWords();
  const admin = useAdmin();
  const listed = useRead<{ staff: MemberView[]; requiresSecondFactor: boolean }>('/v1/admin/staff');
  const action = useAction(listed.reload);
  const [invited, setInvited] = useState<{ name: string; path: string }>();

  async function invite(name: string, route: string, json?: object) {
    setInvited({ name, path: (await admin.call<Invitation>('POST', route, { json })).path });
  }
  async function remove({ id }: MemberView) {
    await admin.call('DELETE', `/v1/admin/staff/${id}`).catch(explain('wrong_state', t.team.onlyOwner));
    setInvited(undefined);
  }
  const setRole = ({ id, name }: MemberView, role: Role) =>
    action.run(
      async () => {
        await admin
          .call('PATCH', `/v1/admin/staff/${id}`, { json: { role } })
          .catch(explain('wrong_state', t.team.onlyOwner));
        return t.saved;
      },
      t.team.askRole(name, t.team.roles[role]),
    );
  const requireSecondFactor = (requiresSecondFactor: boolean) =>
    action.run(() => admin.call('PUT', '/v1/admin/staff-rules', { json: { requiresSecondFactor } }));

  return (
    <Card title={t.team.staff}>
      <Table
        heads={[t.name, t.role, t.state, '']}
        keys={listed.data?.staff.map(({ id }) => id)}
        rows={listed.data?.staff.map((member) => [
          <>
            {member.name}
            <small>{member.email}</small>
          </>,
          <select
            aria-label={`${t.role}: ${member.name}`}
            value={member.role}
            onChange={({ currentTarget: select }) => {
              void setRole(member, select.value as Role);
              select.value = member.role;
            }}
          >
            {STAFF_ROLES.map((role) => (
              <option key={role} value={role}>
                {t.team.roles[role]}
              </option>
            ))}
          </select>,
          member.hasSecondFactor ? t.team.hasSecondFactor : member.hasJoined ? t.team.joined : t.team.invited,
          <span class="actions">
            <Button
              onClick={() =>
                action.run(
                  () => invite(member.name, `/v1/admin/staff/${member.id}/invitations`),
                  t.team.askInviteAgain(member.name),
                )
              }
            >
              {t.team.inviteAgain}
            </Button>
            <Button onClick={() => action.run(() => remove(member), t.team.askRemove(member.name))}>{t.remove}</Button>
          </span>,
        ])}
      />
      <Form key={invited?.path} onSubmit={(json) => action.run(() => invite(json.name ?? '', '/v1/admin/staff', json))}>
        <Field label={t.name} name="name" required />
        <Field label={t.team.email} name="email" type="email" required />
        <Field label={t.role} name="role" choices={namesOf(STAFF_ROLES, t)} />
        <button type="submit" class="main">
          {t.team.invite}
        </button>
      </Form>
      <p class="fine">{t.team.rolesHint}</p>
      <Tick
        {...t.team.requireSecondFactor}
        isOn={listed.data?.requiresSecondFactor ?? false}
        onChange={requireSecondFactor}
      />
      <Outcome of={action} />
      {invited && <ShownOnce hint={t.team.sendLink(invited.name)} text={location.origin + invited.path} />}
    </Card>
  );
}

export function Keys() {
  const t = useWords();
  const admin = useAdmin();
  const listed = useRead<{ keys: KeyView[] }>('/v1/admin/keys');
  const action = useAction(listed.reload);
  const [made, setMade] = useState<{ id: string; key: string }>();

  async function revoke({ id }: KeyView) {
    await admin.call('DELETE', `/v1/admin/keys/${id}`);
    if (made?.id === id) setMade(undefined);
  }

  return (
    <Card title={t.team.keys}>
      <Table
        heads={[t.name, t.role, t.time, '']}
        keys={listed.data?.keys.map(({ id }) => id)}
        rows={listed.data?.keys.map((key) => [
          key.name,
          t.team.roles[key.role],
          <When time={key.createdAt} />,
          <Button onClick={() => action.run(() => revoke(key), t.team.askRevoke(key.name))}>{t.team.revoke}</Button>,
        ])}
      />
      <Form
        key={made?.id}
        onSubmit={(json) => action.run(async () => setMade(await admin.call('POST', '/v1/admin/keys', { json })))}
      >
        <Field label={t.team.program} name="name" required />
        <Field label={t.role} name="role" choices={namesOf(ROLES, t)} />
        <button type="submit">{t.team.makeKey}</button>
      </Form>
      <Outcome of={action} />
      {made && <ShownOnce hint={t.team.copyKey} text={made.key} />}
    </Card>
  );
}
