import type { BuyersFeature } from '../buyers/feature.ts';
import type { Connections, Feature, Foundation } from '../feature/feature.ts';
import type { NodesFeature } from '../nodes/feature.ts';
import { WHEN_WOKEN } from '../platform/scheduler.ts';
import type { SalesFeature } from '../sales/feature.ts';
import type { Sale } from '../sales/sale.ts';
import type { SettingsFeature } from '../settings/feature.ts';
import { Admission } from './admission.ts';
import type { LimitStore } from './limits/limit.ts';
import { checkAllowListSetup } from './lists/check-setup.ts';
import { allowListOf, Lists } from './lists/lists.ts';
import { Passes } from './passes.ts';
import { Policies } from './policy.ts';
import type { AdmissionQueries } from './queries.ts';
import { type AdmissionRouteParts, admissionRoutes, passRoute } from './routes/buyer.ts';
import { codeRoutes } from './routes/codes.ts';
import { listRoutes } from './routes/lists.ts';
import { ruleRoutes } from './routes/rules.ts';
import { limitStaffGuesses } from './staff-guessing.ts';

export interface AdmissionFeature extends Feature {
  admission: Admission;
  passes: Passes;
  policies: Policies;
  lists: Lists;
  needsCode(sale: Sale): Promise<boolean>;
  countStaffGuess: ReturnType<typeof limitStaffGuesses>;
}

interface Needs extends Foundation {
  limitStore: LimitStore;
  settings: SettingsFeature;
  buyers: BuyersFeature;
  sales: SalesFeature;
  nodes: NodesFeature;
  line: { rooms: { turnOf: AdmissionRouteParts['turnEndOf'] } };
}

export function start(app: Needs, { main: queries }: Connections<AdmissionQueries>): AdmissionFeature {
  const { clock, limitStore } = app;
  const { catalog, status, liveSales } = app.sales;
  const { hasMail, hasTexts } = app.nodes.membership;
  const policies = new Policies(queries, app.settings);
  const lists = new Lists(queries, policies, app.chance);
  const passes = new Passes(app.keyrings.secret);
  const admission = new Admission({
    ...app,
    tokens: app.buyers.tokens,
    passes,
    policies,
    lists,
    queries,
    hasMail,
    hasTexts,
  });
  const turnEndOf: AdmissionRouteParts['turnEndOf'] = (sale, buyer) => app.line.rooms.turnOf(sale, buyer);
  return {
    admission,
    passes,
    policies,
    lists,
    needsCode: async ({ id }) => (await policies.get()).salesWithCodes?.includes(id) ?? false,
    countStaffGuess: limitStaffGuesses(limitStore, app.addressOf, clock),
    fastRoutes: () => [passRoute({ catalog, status, admission, passes, turnEndOf, clock })],
    routes: {
      open: (api) => admissionRoutes(api, { catalog, admission, clock }),
      admin(api) {
        ruleRoutes(api, policies);
        listRoutes(api, { lists, policies, catalog, queries, hasMail });
        codeRoutes(api, { catalog, policies, queries });
      },
    },
    jobs: [
      { name: 'lists', on: 'every API node', everyMs: 500, run: () => lists.preload(liveSales).then(() => WHEN_WOKEN) },
    ],
    async checkSale(id, terms) {
      if ((await policies.get()).lists[allowListOf(id)]) checkAllowListSetup(terms, hasMail());
    },
    forget: () => lists.clear(),
  };
}
