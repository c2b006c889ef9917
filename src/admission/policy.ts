import { orThrow } from '../contract/refusals.ts';
import { ENDPOINTS, type Endpoint, type Rule, type RuleEdit } from '../contract/rules.ts';
import { Cache } from '../platform/cache/cache.ts';
import type { SharedCache } from '../platform/cache/shared-cache.ts';
import { invariant } from '../platform/errors.ts';
import { type Limit, limitOf } from './limits/limit.ts';
import type { AdmissionQueries } from './queries.ts';
import { checkRules, DEFAULT_RULES } from './rules.ts';
import type { Settings } from './sql/settings.ts';

/** A policy is the operator's settings in the form that the guards read. */
export interface Policy extends Settings {
  rules: Rule[];
  limits: Record<Endpoint, Limit[]>;
}

const KEY = 'all';
/** The narrowest limit is checked first, so that a refused buyer uses up nobody else's share. */
const SCOPES = ['buyer', 'ip', 'item', 'all'];

export class Policies {
  readonly #cache: Cache<Settings, Policy>;
  readonly #queries: AdmissionQueries;

  constructor(queries: AdmissionQueries, shared: SharedCache | undefined) {
    this.#queries = queries;
    this.#cache = new Cache({ name: 'settings', shared, load: () => queries.readSettings(), prepare });
  }

  peek(): Policy | undefined {
    return this.#cache.peek(KEY);
  }

  async get(): Promise<Policy> {
    const policy = await this.#cache.get(KEY);
    invariant(policy, 'there are always settings');
    return policy;
  }

  /** Call this after changing the settings in SQL, so that every node sees them at once. */
  put(settings: Settings): Promise<void> {
    return this.#cache.put(KEY, settings);
  }

  async setRules(rules: Rule[]): Promise<void> {
    checkRules(rules);
    await this.put(await this.#queries.saveSettings({ traffic: { rules } }));
  }

  async editRules(edit: RuleEdit): Promise<void> {
    checkRules(edit.changes.flatMap(({ to }) => to ?? []));
    await this.put(orThrow(await this.#queries.editRules(edit)));
  }

  /** Drops what this node holds, after the database has gone back in time. */
  clear(): void {
    this.#cache.clear();
  }

  async setEssentialOnly(essentialOnly: boolean): Promise<void> {
    await this.put(await this.#queries.saveSettings({ essentialOnly }));
  }
}

function prepare(settings: Settings): Policy {
  const rules = settings.traffic?.rules ?? DEFAULT_RULES;
  const limitsOn = (endpoint: Endpoint) => {
    const limits = rules.filter(({ on }) => on === endpoint).map(limitOf);
    // A rule that is given twice counts once.
    const distinct = [...new Map(limits.map((limit) => [limit.key, limit])).values()];
    return distinct.sort((a, b) => SCOPES.indexOf(a.per) - SCOPES.indexOf(b.per));
  };
  const limits = Object.fromEntries(ENDPOINTS.map((endpoint) => [endpoint, limitsOn(endpoint)])) as Policy['limits'];
  return { ...settings, rules, limits };
}
