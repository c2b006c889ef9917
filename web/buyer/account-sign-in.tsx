import { useState } from 'preact/hooks';
import type { Shop } from '../../src/contract/storefront.ts';
import { CodeForm, PasswordForm } from './account-forms.tsx';
import { Complaint, useSubmission } from './forms.tsx';
import { isInWeChat } from './order-link.ts';
import { buyerClient, loginAddress } from './token.ts';
import type { LiveSale } from './use-sale.ts';
import { goToWeChatLogin, useWeChatCode } from './wechat-login.ts';
import { useWords } from './words.ts';

type Way = 'wechat' | 'phone' | 'email' | 'password' | 'reset';

export interface SignInProps {
  live: LiveSale;
  apiUrl: string;
  look: Shop;
  label: string;
  onToken(token: string): void;
}

/** The first is the one that is shown. A sale that names its ways takes no password. */
function waysOf({ signInWith }: LiveSale['sale'], { hasMail }: Shop): Way[] {
  if (!signInWith) return hasMail ? ['email', 'password', 'reset'] : ['password'];
  const others = signInWith.filter((way) => way !== 'wechat');
  return signInWith.includes('wechat') && isInWeChat() ? ['wechat', ...others] : others;
}

export function AccountSignIn({ live, apiUrl, look, label, onToken }: SignInProps) {
  const { sale } = live;
  const words = useWords();
  const ways = waysOf(sale, look);
  const [chosen, setChosen] = useState<Way>();
  const way = chosen && ways.includes(chosen) ? chosen : ways[0];
  const client = buyerClient(apiUrl, sale.id);
  const wechat = useSubmission();
  useWeChatCode((code) => wechat.run(async () => onToken((await client.logInWithWeChat(code)).token)));

  const toShop = sale.loginUrl && loginAddress(sale.loginUrl);
  const otherWays = ways.filter(
    (other) => other !== way && (other === 'reset' ? way === 'password' : other !== 'email' || way !== 'reset'),
  );
  return (
    <section class="card">
      <h2>{label}</h2>
      {!way ? (
        <p>{words.openInWeChat}</p>
      ) : way === 'wechat' ? (
        <button
          type="button"
          class="primary"
          aria-disabled={wechat.isBusy}
          onClick={() => goToWeChatLogin(look.wechatLoginUrl ?? '')}
        >
          {wechat.isBusy ? words.step.sending : words.signInWays.wechat}
        </button>
      ) : way === 'password' ? (
        <PasswordForm client={client} offersSignUp={!look.hasMail} onToken={onToken} />
      ) : (
        <CodeForm key={way === 'phone'} client={client} live={live} way={way} onToken={onToken} />
      )}
      <Complaint cause={wechat.cause} />
      <p class="ways fine">
        {otherWays.map((other) => (
          <button key={other} type="button" class="link" onClick={() => setChosen(other)}>
            {words.signInWays[other]}
          </button>
        ))}
        {toShop && (
          <a class="link" href={toShop}>
            {words.signInAtShop}
          </a>
        )}
      </p>
    </section>
  );
}
