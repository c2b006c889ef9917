import type { SignInProps } from './account-sign-in.tsx';
import { lazy } from './lazy.tsx';
import { loginAddress } from './token.ts';
import { useWords } from './words.ts';

const AccountSignIn = lazy(async () => (await import('./account-sign-in.tsx')).AccountSignIn);

/** A visitor goes to the shop's log-in only by their own tap, so onlookers never reach the shop. */
export function SignIn(props: SignInProps) {
  const words = useWords();
  const { accounts, loginUrl } = props.live.sale;
  if (accounts) return <AccountSignIn {...props} />;
  if (!loginUrl) return <p>{words.noSignIn}</p>;
  return (
    <a class="primary" href={loginAddress(loginUrl)}>
      {props.label}
    </a>
  );
}
