import type { Connections, Feature, Foundation } from '../feature/feature.ts';
import type { Api } from '../platform/http/api.ts';
import type { SettingsFeature } from '../settings/feature.ts';
import { logActions } from './action-log.ts';
import { Callers } from './callers.ts';
import { consoleRoutes } from './console.ts';
import { buyersInTheLog } from './personal-data.ts';
import type { StaffQueries } from './queries.ts';
import { accountRoutes } from './routes/account.ts';
import { actionLogRoutes } from './routes/actions.ts';
import { keyRoutes } from './routes/keys.ts';
import { memberRoutes } from './routes/members.ts';
import { type SignInParts, signInRoutes } from './routes/sign-in.ts';

export interface StaffFeature extends Feature {
  callers: Callers;
}

interface Needs extends Foundation {
  settings: SettingsFeature;
  admission: { countStaffGuess: SignInParts['countGuess'] };
}

export function start(app: Needs, connections: Connections<StaffQueries>): StaffFeature {
  const { clock, chance, addressOf, secrets } = app;
  const callers = new Callers(connections.main, clock);
  const parts = { queries: connections.main, callers, addressOf, clock, chance };
  const logChanges = (api: Api) => logActions(api, parts);
  return {
    callers,
    fastRoutes: consoleRoutes,
    aroundRoutes: { shop: logChanges, admin: logChanges },
    routes: {
      open(api) {
        const signInParts = { ...parts, adminKey: secrets.adminKey, countGuess: app.admission.countStaffGuess };
        signInRoutes(api, signInParts);
        accountRoutes(api, signInParts);
      },
      admin(api) {
        actionLogRoutes(api, connections.bulk);
        memberRoutes(api, { ...parts, settings: app.settings });
        keyRoutes(api, parts);
      },
    },
    personalData: buyersInTheLog(connections),
  };
}
