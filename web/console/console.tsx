import { useEffect, useMemo, useState } from 'preact/hooks';
import { AdminClient } from '../../src/client/admin.ts';
import type { LiveView } from '../../src/contract/admin-views.ts';
import { LanguageSwitch, useLanguage } from '../shared/language.tsx';
import { sessionStore } from '../shared/storage.ts';
import { ActionLog } from './action-log.tsx';
import { Admin, useAction, useRead } from './api.ts';
import { BuyerList } from './buyer-list.tsx';
import { Deliveries } from './deliveries.tsx';
import { Field, Form, Outcome, Tabs } from './parts.tsx';
import { Rules } from './rules.tsx';
import { SaleForm } from './sale-form.tsx';
import { SaleView } from './sale-view.tsx';
import { Sales } from './sales.tsx';
import { ShopLook } from './shop-look.tsx';
import { useWords, Words, wordsOf } from './words.ts';

interface Credentials {
  key: string;
  operator: string;
}

const clientOf = (credentials: Credentials) => new AdminClient({ url: location.origin, ...credentials });

export function Console() {
  const [language, setLanguage] = useLanguage('en');
  const [credentials, setCredentials] = useState(sessionStore.get<Credentials>('console'));
  const admin = useMemo(() => credentials && clientOf(credentials), [credentials]);
  function signIn(given: Credentials | undefined) {
    sessionStore.set('console', given);
    setCredentials(given);
  }
  return (
    <Words.Provider value={wordsOf(language)}>
      <header>
        <a href="#/sales" class="brand">
          Flashgate
        </a>
        <LanguageSwitch language={language} onChoose={setLanguage} />
        {admin && (
          <button type="button" class="link" onClick={() => signIn(undefined)}>
            {wordsOf(language).signOut}
          </button>
        )}
      </header>
      {admin ? (
        <Admin.Provider value={admin}>
          <Sections />
        </Admin.Provider>
      ) : (
        <SignIn onDone={signIn} />
      )}
    </Words.Provider>
  );
}

function SignIn({ onDone }: { onDone(credentials: Credentials): void }) {
  const t = useWords();
  const action = useAction();
  const submit = ({ key = '', operator = '' }: Record<string, string>) =>
    action.run(async () => {
      const credentials = { key: key.trim(), operator };
      await clientOf(credentials).call('GET', '/v1/admin/mode');
      onDone(credentials);
    });
  return (
    <main class="card sign-in">
      <h1>{t.signIn}</h1>
      <Form onSubmit={submit}>
        <Field label={t.adminKey} name="key" type="password" required />
        <Field label={t.yourName} name="operator" />
        <button type="submit" class="main">
          {t.signIn}
        </button>
      </Form>
      <Outcome of={action} />
    </main>
  );
}

function useRoute(): string[] {
  const [hash, setHash] = useState(location.hash);
  useEffect(() => {
    const follow = () => setHash(location.hash);
    addEventListener('hashchange', follow);
    return () => removeEventListener('hashchange', follow);
  }, []);
  return hash.split('/').slice(1);
}

function Sections() {
  const t = useWords();
  const [section = 'sales', sale, tab = 'live'] = useRoute();
  const live = useRead<LiveView>('/v1/admin/live', 1000);
  return (
    <main>
      <Tabs label={t.menu} base="#/" current={section === 'new' ? 'sales' : section} names={t.sections} />
      {!sale && <h1 class="unseen">Flashgate</h1>}
      <Outcome of={live} />
      {live.data?.alerts.map(({ kind, subject, detail }) => (
        <p key={kind + subject} class="alert" role="alert" title={detail}>
          {t.alerts[kind]} {subject}
        </p>
      ))}
      {section === 'sales' && (sale ? <SaleView key={sale} id={sale} tab={tab} live={live.data} /> : <Sales />)}
      {section === 'new' && <SaleForm sale={undefined} onSaved={(id) => location.assign(`#/sales/${id}/files`)} />}
      {section === 'traffic' && (
        <>
          <Rules />
          <BuyerList sale={undefined} />
        </>
      )}
      {section === 'look' && <ShopLook />}
      {section === 'deliveries' && <Deliveries backlogs={live.data?.eventBacklogs} />}
      {section === 'log' && <ActionLog />}
    </main>
  );
}
