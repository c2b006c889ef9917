import { hasLine } from '../../../src/contract/entry-kinds.ts';
import { PROVIDERS, type ProviderName } from '../../../src/contract/own-checkout.ts';
import { SIGN_IN_WAYS } from '../../../src/contract/sign-in-ways.ts';
import type { Shop } from '../../../src/contract/storefront.ts';
import { wallTimeOf } from '../../../src/contract/wall-time.ts';
import { useRead } from '../api.ts';
import { ZONES } from '../own-zone.ts';
import { Folded } from '../parts.tsx';
import { useWords } from '../words.ts';
import { LengthInput, Part, Switch, Text, Tick, useEditing } from './controls.tsx';
import { type Draft, usualHoldOf } from './draft.ts';

const RARELY_MS = 60_000;
const TUNING = ['id', 'maxUnpaidPerBuyer', 'checkout', 'turn', 'admitPerSecond', 'pollsPerSecond'];

export function ZoneInput() {
  const zones = new Set([useEditing().draft.timeZone, ...ZONES]);
  return <Text field="timeZone" choices={[...zones].map((zone) => [zone, zone.replaceAll('_', ' ')])} />;
}

export function WhenItRuns() {
  const t = useWords();
  const { draft } = useEditing();
  const shown = (time: string) =>
    time.endsWith('Z') ? wallTimeOf(Date.parse(time), draft.timeZone).slice(0, 16) : time;
  return (
    <Part title={t.form.when}>
      <Text field="opensAt" kind="datetime-local" value={shown(draft.opensAt)} hint={t.form.opensHints[draft.entry]} />
      <Text field="closesAt" kind="datetime-local" value={shown(draft.closesAt)} />
      <ZoneInput />
    </Part>
  );
}

export function WhoGetsIt() {
  const t = useWords();
  const { draft, change } = useEditing();
  function choose(entry: Draft['entry']) {
    const isUsual = JSON.stringify(draft.hold) === JSON.stringify(usualHoldOf(draft.entry));
    change({ entry, hold: isUsual ? usualHoldOf(entry) : draft.hold });
  }
  return (
    <Part title={t.form.who}>
      {(['pass', 'room', 'raffle'] as const).map((entry) => (
        <Tick
          key={entry}
          group="entry"
          {...t.form.entries[entry]}
          isOn={entry === (draft.entry === 'direct' ? 'pass' : draft.entry)}
          onChange={() => choose(entry)}
        />
      ))}
      {draft.entry === 'raffle' && <Switch field="beacon" />}
      {draft.items.length > 1 && (
        <>
          <Text field="limitPerBuyer" kind="count" />
          <Text field="maxItemsPerOrder" kind="count" />
        </>
      )}
      <Switch field="listed" />
    </Part>
  );
}

export function SigningIn() {
  const t = useWords();
  const { draft, change } = useEditing();
  const shop = useRead<Shop>('/v1/storefront', RARELY_MS).data;
  const isSetUp = { email: shop?.hasMail, phone: shop?.hasTexts, wechat: Boolean(shop?.wechatLoginUrl) };
  // A sale that names no way signs buyers in by mail where there is mail, and otherwise with a password.
  const ways = draft.signInWith.length === 0 && shop?.hasMail ? ['email'] : draft.signInWith;
  return (
    <Part title={t.form.signIn}>
      <Switch field="accounts" />
      {draft.accounts && shop && (
        <div class="wide within">
          {SIGN_IN_WAYS.map((way) => (
            <Tick
              key={way}
              label={t.form.signInWays[way]}
              hint={isSetUp[way] ? undefined : t.form.notSetUp}
              isOn={ways.includes(way)}
              isDisabled={!isSetUp[way] && !ways.includes(way)}
              onChange={(isOn) =>
                change({ signInWith: SIGN_IN_WAYS.filter((each) => (each === way ? isOn : ways.includes(each))) })
              }
            />
          ))}
          {ways.length === 0 && <p class="fine">{t.form.byPassword}</p>}
        </div>
      )}
      <Switch field="usesShopLogin" />
      {draft.usesShopLogin && <Text field="loginUrl" kind="url" />}
    </Part>
  );
}

export function Paying() {
  const t = useWords();
  const { draft, change } = useEditing();
  const ready = useRead<{ ready: ProviderName[] }>('/v1/admin/payment-providers', RARELY_MS).data?.ready;
  const way = (pay: Draft['pay']) => (
    <Tick group="pay" {...t.form.ways[pay]} isOn={draft.pay === pay} onChange={() => change({ pay })} />
  );
  return (
    <Part title={t.form.pay}>
      {way('here')}
      {draft.pay === 'here' && (
        <div class="wide within">
          {PROVIDERS.map((name) => (
            <Tick
              key={name}
              label={t.payments.providers[name]}
              hint={ready?.includes(name) === false ? t.form.notSetUp : undefined}
              isOn={draft.payWith.includes(name)}
              isDisabled={!ready?.includes(name) && !draft.payWith.includes(name)}
              onChange={(isOn) =>
                change({ payWith: PROVIDERS.filter((each) => (each === name ? isOn : draft.payWith.includes(each))) })
              }
            />
          ))}
        </div>
      )}
      {way('note')}
      {draft.pay === 'note' && <Text field="paymentNote" kind="prose" />}
      {way('shop')}
      {draft.pay === 'shop' && <Text field="checkoutUrl" kind="url" />}
      <div class="wide">
        <LengthInput field="hold" />
      </div>
    </Part>
  );
}

export function Tuning({ hasId }: { hasId: boolean }) {
  const t = useWords();
  const { draft, faults, change } = useEditing();
  return (
    <Folded title={t.form.tuning} isOpen={TUNING.some((field) => faults[field])}>
      {!hasId && <Text field="id" />}
      <Text field="challenge" choices={Object.entries(t.challenges)} />
      <Text field="verifiedEmail" choices={Object.entries(t.form.verifying)} />
      <Text field="maxUnpaidPerBuyer" kind="count" />
      {draft.pay === 'shop' && <LengthInput field="checkout" />}
      {draft.entry === 'room' && <LengthInput field="turn" />}
      {hasLine(draft) ? (
        <>
          <Text field="admitPerSecond" kind="count" />
          <Text field="pollsPerSecond" kind="count" />
        </>
      ) : (
        <Tick
          {...t.form.entries.direct}
          isOn={draft.entry === 'direct'}
          onChange={(isOn) => change({ entry: isOn ? 'direct' : 'pass' })}
        />
      )}
    </Folded>
  );
}
