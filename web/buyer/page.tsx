import { useMemo, useState } from 'preact/hooks';
import type { PublicSale } from '../../src/client/index.ts';
import { LanguageSwitch, useLanguage } from '../shared/language.tsx';
import { ActionBar, ActionButton, type Offer } from './action-bar.tsx';
import { BuyerPanel } from './buyer-panel.tsx';
import { Countdown, Price } from './figures.tsx';
import { type Item, Picker, type StockOf } from './picker.tsx';
import { AccountForm } from './sign-in.tsx';
import { type LiveSale, useSale } from './use-sale.ts';
import { loginAddress, useSession } from './use-session.ts';
import { languageOf, type Notice, useWords, WORDS, Words } from './words.ts';

export function Page({ first, apiUrl }: { first: PublicSale; apiUrl: string }) {
  const [language, setLanguage] = useLanguage(languageOf(first));
  const words = WORDS[language];
  const live = useSale(first, apiUrl);
  const { sale, status } = live;
  const { signedIn, wasRefused, use } = useSession(first, apiUrl);
  const [skus, setSkus] = useState<string[]>([]);
  const [notice, setNotice] = useState<Notice>();

  const chosen = useMemo(
    () => (sale.items.length === 1 ? sale.items : sale.items.filter(({ sku }) => skus.includes(sku))),
    [sale, skus],
  );
  const stockOf = useMemo((): StockOf => {
    const states = new Map(status?.items.map((item) => [item.sku, item.state]));
    return (item) => states.get(item.sku) ?? 'available';
  }, [status]);
  const offer: Offer = { live, chosen, stockOf, notice: notice ?? (wasRefused ? 'token_refused' : undefined) };
  // The clock redraws the page each second, and a sale may have 2,000 items.
  const picker = useMemo(
    () => sale.items.length > 1 && <Picker sale={sale} chosen={chosen} stockOf={stockOf} onChoose={setSkus} />,
    [sale, chosen, stockOf],
  );
  const shown = chosen[0] ?? sale.items[0];
  const image = shown?.imageUrl;

  function onNotice(next?: Notice) {
    setNotice(next);
    if (next === 'unauthenticated') use(undefined);
    if (next === 'price_changed') live.reload();
  }

  const signIn =
    signedIn === undefined ? (
      <ActionButton label={words.step.sending} />
    ) : sale.accounts ? undefined : sale.loginUrl ? (
      <a class="primary" href={loginAddress(sale.loginUrl)}>
        {words.signIn}
      </a>
    ) : (
      <p>{words.noSignIn}</p>
    );

  return (
    <Words.Provider value={words}>
      <header>
        <span>{words.flashSale}</span>
        <LanguageSwitch language={language} onChoose={setLanguage} />
      </header>
      <main class={image ? 'pictured' : undefined}>
        {image && <img class="hero" src={image} alt={shown.name} />}
        <div class="offer">
          <SaleSummary live={live} item={shown} />
          {signedIn ? (
            <BuyerPanel
              key={signedIn.buyer}
              offer={offer}
              signedIn={signedIn}
              picker={picker}
              onChoose={setSkus}
              onNotice={onNotice}
              onSignOut={() => use(undefined)}
            />
          ) : (
            <>
              {picker}
              {signedIn === null && sale.accounts && (
                <AccountForm sale={sale} apiUrl={apiUrl} onToken={use} onNotice={onNotice} />
              )}
              <ActionBar offer={offer}>{signIn}</ActionBar>
            </>
          )}
        </div>
      </main>
    </Words.Provider>
  );
}

function SaleSummary({ live: { sale, status, phase, now }, item }: { live: LiveSale; item: Item | undefined }) {
  const words = useWords();
  const saving = item?.listPrice ? Math.floor(100 - (100 * Number(item.price)) / Number(item.listPrice)) : 0;
  const limit = sale.limitPerBuyer ?? (sale.items.length === 1 ? item?.limitPerBuyer : undefined);
  return (
    <>
      <div class="line">
        <p class={`phase ${phase ?? ''}`}>{phase ? words.phase[phase] : words.flashSale}</p>
        {phase === 'open' && <Countdown label={words.endsIn} until={sale.closesAt} now={now} />}
      </div>
      <h1>{sale.name}</h1>
      {item && (
        <p class="price">
          <b>
            <Price amount={item.price} currency={sale.currency} />
          </b>
          {item.listPrice && saving > 0 && (
            <>
              <s>
                <span class="unseen">{words.listPrice} </span>
                <Price amount={item.listPrice} currency={sale.currency} />
              </s>
              <em>{words.saving(saving)}</em>
            </>
          )}
        </p>
      )}
      {phase === 'upcoming' && (
        <div class="opening">
          <Countdown label={words.opensIn} until={sale.opensAt} now={now} />
        </div>
      )}
      {sale.description && <p class="prose">{sale.description}</p>}
      {item && sale.items.length === 1 && item.name !== sale.name && (
        <p>
          <b>{item.name}</b>
        </p>
      )}
      {item?.description && <p class="prose">{item.description}</p>}
      {limit && <p class="fine">{words.limit(limit)}</p>}
      {sale.entry === 'room' && phase === 'upcoming' && (
        <p class="fine">{status?.room?.drawKey ? words.drawStands : words.drawNote}</p>
      )}
    </>
  );
}
