import { decodeJwt } from 'jose';
import { messageOf } from '../platform/errors.ts';
import type { Finding } from './finding.ts';
import { judge, skip } from './finding.ts';
import type { Visit } from './visit.ts';
import { visit } from './visit.ts';

const LIFETIME_SECONDS = { shortest: 3500, longest: 7 * 86_400 };
const JWT = /eyJ[\w-]+\.[\w-]+\.[\w-]+/;

export interface SignInCheck {
  loginUrl: string;
  /** Buyers see the sale at this address. */
  pageUrl: URL;
  cookie: string | undefined;
  /** Gives the buyer whom Flashgate takes a token for, or rejects with its reason. */
  buyerOf(token: string): Promise<string>;
}

/** Also gives the customer's token, if the shop hands over one that works. */
export async function checkSignIn({
  loginUrl,
  pageUrl,
  cookie,
  buyerOf,
}: SignInCheck): Promise<{ findings: Finding[]; token?: string }> {
  const signIn = (returnTo: string, as = cookie) => visit(loginUrl, { return: returnTo }, as);
  const tokenIn = ({ leftFor, body }: Visit) => JWT.exec(`${leftFor} ${body}`)?.[0];
  const findings: Finding[] = [];

  // The last two pass a check that looks only at how the address begins.
  const { protocol, host, hostname } = pageUrl;
  const foreign = [
    'https://elsewhere.invalid/',
    `${protocol}//${hostname}.elsewhere.invalid/`,
    `${protocol}//${host}@elsewhere.invalid/`,
  ];
  const leaks = (await Promise.all(foreign.map((address) => signIn(address)))).some(
    (page) => page.leftFor?.hostname.endsWith('elsewhere.invalid') || (page.body.includes('#token=') && tokenIn(page)),
  );
  const refusesForeign = 'The log-in refuses a foreign return address';
  if (leaks || cookie)
    findings.push(
      judge(
        refusesForeign,
        !leaks,
        "Parse `return`, and compare its whole origin with Flashgate's. Any site can now get a customer's token.",
      ),
    );
  else findings.push(skip(refusesForeign, 'It sent no stranger away. Give --cookie to try it signed in.'));

  const asStranger = await signIn(pageUrl.href, '');
  findings.push(
    judge(
      'A visitor who is not signed in gets no token',
      !asStranger.leftFor?.href.includes('token='),
      'Sign the visitor in first. Guests would each count as a new buyer.',
    ),
  );
  if (!cookie) return { findings: [...findings, skip("The token's claims and lifetime are right", 'Give --cookie.')] };

  const page = await signIn(pageUrl.href);
  const token = tokenIn(page);
  const isInFragment = token !== undefined && page.leftFor?.href === `${pageUrl.href}#token=${token}`;
  findings.push(
    judge(
      'A signed-in customer comes back with #token=',
      isInFragment,
      'Redirect to the return address with the token after "#". In the query it would reach logs. Check --cookie too.',
    ),
  );
  if (!token) return { findings };

  const refusal = await buyerOf(token).then(() => undefined, messageOf);
  findings.push(
    judge(
      'Flashgate accepts the token',
      refusal === undefined,
      `${refusal} Sign it with FLASHGATE_BUYER_SECRET, with a text \`sub\` and \`exp\` in seconds.`,
    ),
  );
  if (refusal) return { findings };

  const { sub, exp = 0 } = decodeJwt(token);
  const seconds = exp - Date.now() / 1000;
  const again = tokenIn(await signIn(pageUrl.href));
  findings.push(
    judge(
      'The token lasts from an hour to a week',
      seconds >= LIFETIME_SECONDS.shortest && seconds <= LIFETIME_SECONDS.longest,
      `It lasts ${Math.round(seconds / 60)} minutes. It must outlast a wait and a hold, and cannot be taken back. \`exp\` is in seconds.`,
    ),
    judge(
      'The customer has the same sub each time',
      again !== undefined && decodeJwt(again).sub === sub,
      "Use the customer's id, not a session's. Limits count by it.",
    ),
  );
  return { findings, token };
}
