import { useEffect, useState } from 'preact/hooks';
import type { LiveView } from '../../src/contract/admin-views.ts';
import type { Role } from '../../src/contract/roles.ts';
import type { Look } from '../../src/contract/storefront.ts';
import { LanguageSwitch, useLanguage } from '../shared/language.tsx';
import { Password, SecondFactor } from './account.tsx';
import { ActionLog } from './action-log.tsx';
import { Admin, useAction, useRead } from './api.ts';
import { BuyerList } from './buyer-list.tsx';
import { Deliveries } from './deliveries.tsx';
import { NewSale } from './new-sale.tsx';
import { Orders } from './orders/orders.tsx';
import { Outcome, Tabs, Zone } from './parts.tsx';
import { Privacy } from './privacy.tsx';
import { Providers } from './providers.tsx';
import { allowed, Only, OwnRole, useMay } from './roles.tsx';
import { Rules } from './rules.tsx';
import { SaleView } from './sale-view.tsx';
import { Sales } from './sales.tsx';
import { SeriesForm } from './series/series-form.tsx';
import { SeriesList, SeriesView } from './series/series-view.tsx';
import { ShopLook } from './shop-look.tsx';
import { AcceptInvitation, SignIn } from './sign-in.tsx';
import { SiteForm } from './sites/site-form.tsx';
import { Sites } from './sites/site-list.tsx';
import { Keys, Staff } from './team.tsx';
import { Texts } from './texts.tsx';
import { useSession } from './use-session.ts';
import { useWords, Words, wordsOf } from './words.ts';

const SECTION_NEEDS: Record<string, Role> = {
  orders: 'support',
  traffic: 'support',
  texts: 'manager',
  providers: 'support',
  buyers: 'support',
  deliveries: 'support',
  log: 'manager',
  look: 'owner',
  team: 'owner',
};

export function Console() {
  const [language, setLanguage] = useLanguage('en');
  const t = wordsOf(language);
  const [section, invitation] = useRoute();
  const { admin, session, error, reload, signedIn, signOut } = useSession();
  const leaving = useAction();
  const caller = session?.caller;

  function content() {
    if (section === 'invitation' && invitation) return <AcceptInvitation invitation={invitation} onDone={signedIn} />;
    if (!session) return error && <SignIn hasStaff={false} onDone={signedIn} />;
    if (!caller) return <SignIn hasStaff={session.hasStaff} onDone={signedIn} />;
    return (
      <Admin.Provider value={admin}>
        <OwnRole.Provider value={caller.role}>
          {caller.secondFactor === 'missing' || (section === 'account' && caller.secondFactor) ? (
            <main>
              <h1>{t.account.title}</h1>
              <SecondFactor state={caller.secondFactor} onChange={() => reload()} />
              <Password />
              {caller.secondFactor !== 'missing' && (
                <a class="link" href="#/sales">
                  {t.account.back}
                </a>
              )}
            </main>
          ) : (
            <Sections />
          )}
        </OwnRole.Provider>
      </Admin.Provider>
    );
  }

  return (
    <Words.Provider value={t}>
      <header>
        <a href="#/sales" class="brand">
          Flashgate
        </a>
        {caller && <span class="fine">{[caller.name, t.team.roles[caller.role]].filter(Boolean).join(' · ')}</span>}
        {caller?.secondFactor && (
          <a class="link" href="#/account">
            {t.account.title}
          </a>
        )}
        <LanguageSwitch language={language} onChoose={setLanguage} />
        {caller && (
          <button type="button" class="link" onClick={() => leaving.run(signOut)}>
            {t.signOut}
          </button>
        )}
      </header>
      <Outcome of={leaving} />
      {content()}
    </Words.Provider>
  );
}

function useRoute(): string[] {
  const [hash, setHash] = useState(location.hash);
  useEffect(() => {
    const follow = () => setHash(location.hash);
    // The address may have changed between the first render and this effect.
    follow();
    addEventListener('hashchange', follow);
    return () => removeEventListener('hashchange', follow);
  }, []);
  return hash.split('/').slice(1);
}

function Sections() {
  const t = useWords();
  const may = useMay();
  const sections = allowed(t.sections, SECTION_NEEDS, may);
  const [asked = '', sale, tab = 'live', sought] = useRoute();
  const section = asked in sections || asked === 'series' || (asked === 'new' && may('manager')) ? asked : 'sales';
  const live = useRead<LiveView>('/v1/admin/live', 1000);
  const look = useRead<Look>('/v1/storefront', 30_000).data;
  return (
    <Zone.Provider value={look?.timeZone}>
      <main>
        <Tabs label={t.menu} base="#/" current={section in sections ? section : 'sales'} names={sections} />
        {!sale && section !== 'new' && <h1 class="unseen">Flashgate</h1>}
        <Outcome of={live} />
        {live.data?.alerts.map(({ kind, subject, detail }) => (
          <p key={kind + subject} class="alert" role="alert" title={detail}>
            {t.alerts[kind]} {subject} {kind === 'payments' && <small lang="en">{detail}</small>}
          </p>
        ))}
        {section === 'sales' &&
          (sale ? (
            <SaleView key={sale} id={sale} tab={tab} sought={sought} live={live.data} />
          ) : (
            <>
              <SeriesList />
              <Sales />
            </>
          ))}
        {section === 'series' && sale && <SeriesView key={sale} id={sale} tab={tab} />}
        {section === 'new' && !sale && <NewSale />}
        {section === 'new' && sale === 'series' && (
          <>
            <h1>{t.series.new}</h1>
            <SeriesForm onSaved={({ id }) => location.assign(`#/series/${id}`)} />
          </>
        )}
        {section === 'sites' && <Sites id={sale} />}
        {section === 'new' && sale === 'site' && (
          <>
            <h1>{t.sites.new}</h1>
            <SiteForm onSaved={({ id }) => location.assign(`#/sites/${id}`)} />
          </>
        )}
        {section === 'texts' && <Texts />}
        {section === 'orders' && <Orders route="/v1/admin/orders" />}
        {section === 'traffic' && (
          <>
            <Only needs="manager">
              <Rules />
            </Only>
            <BuyerList sale={undefined} />
          </>
        )}
        {section === 'providers' && <Providers />}
        {section === 'look' && <ShopLook />}
        {section === 'deliveries' && <Deliveries backlogs={live.data?.eventBacklogs} />}
        {section === 'buyers' && <Privacy />}
        {section === 'team' && (
          <>
            <Staff />
            <Keys />
          </>
        )}
        {section === 'log' && <ActionLog />}
      </main>
    </Zone.Provider>
  );
}
