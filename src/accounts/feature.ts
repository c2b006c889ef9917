import type { AdmissionFeature } from '../admission/feature.ts';
import type { LimitStore } from '../admission/limits/limit.ts';
import type { BuyersFeature } from '../buyers/feature.ts';
import { invalid } from '../contract/refusals.ts';
import type { Connections, Feature, Foundation } from '../feature/feature.ts';
import type { NodesFeature } from '../nodes/feature.ts';
import type { SalesFeature } from '../sales/feature.ts';
import { Accounts } from './accounts.ts';
import { buyersInAccounts } from './personal-data.ts';
import type { AccountQueries } from './queries.ts';
import { accountRoutes } from './routes.ts';
import { SignIn, type SignInParts } from './sign-in.ts';
import { simulatedBuyerRoutes } from './simulated.ts';

export interface AccountsFeature extends Feature {
  accounts: Accounts;
  signIn: SignIn;
}

interface Needs extends Foundation {
  limitStore: LimitStore;
  buyers: BuyersFeature;
  sales: SalesFeature;
  nodes: NodesFeature;
  admission: AdmissionFeature;
  messages: Pick<SignInParts, 'queueCode' | 'texts'>;
}

export function start(app: Needs, { main: queries }: Connections<AccountQueries>): AccountsFeature {
  const { config, clock, limitStore } = app;
  const { tokens, signOuts } = app.buyers;
  const { admission } = app.admission;
  const accounts = new Accounts(queries, signOuts, app.keyrings.secret);
  const signIn = new SignIn({
    config,
    clock,
    limitStore,
    admission,
    accounts,
    tokens,
    queries,
    hasMail: app.nodes.membership.hasMail,
    get texts() {
      return app.messages.texts;
    },
    queueCode: (saleId, contact) => app.messages.queueCode(saleId, contact),
  });
  return {
    accounts,
    signIn,
    routes: {
      open: (api) => accountRoutes(api, { catalog: app.sales.catalog, admission, signIn, signOuts, clock }),
      admin: (api) => simulatedBuyerRoutes(api, tokens, clock),
    },
    jobs: [{ name: 'old codes', on: 'one worker', everyMs: 600_000, run: () => queries.pruneCodes(clock.now()) }],
    checkSale(_id, { signInWith }) {
      if (signInWith?.includes('wechat') && !config.wechat)
        throw invalid('signInWith: wechat needs FLASHGATE_WECHAT_APP_ID and FLASHGATE_WECHAT_APP_SECRET.');
    },
    personalData: buyersInAccounts(queries, signOuts, clock),
  };
}
