import { Cache } from '../catalog/cache.ts';
import type { SharedCache } from '../catalog/shared-cache.ts';
import type { Ledger } from '../ledger/ledger.ts';
import type { Settings } from '../ledger/settings.ts';
import { invariant } from '../runtime/errors.ts';
import { orThrow } from '../sale/refusals.ts';
import { checkRules, DEFAULT_RULES, DOORS, type Door, type Rule, type RuleEdit } from '../sale/rules.ts';
import { type Limit, limitOf } from './limits/limit.ts';

/** The operator's settings, as the guards read them. */
export interface Policy extends Settings {
  rules: Rule[];
  limits: Record<Door, Limit[]>;
}

const KEY = 'all';
/** The narrowest first, so that one who is refused uses up nobody else's share. */
const SCOPES = ['buyer', 'ip', 'item', 'all'];

export class Policies {
  readonly #cache: Cache<Settings, Policy>;
  readonly #ledger: Ledger;

  constructor(ledger: Ledger, shared: SharedCache | undefined) {
    this.#ledger = ledger;
    this.#cache = new Cache({ name: 'settings', shared, load: () => ledger.readSettings(), prepare });
  }

  peek(): Policy | undefined {
    return this.#cache.peek(KEY);
  }

  async get(): Promise<Policy> {
    const policy = await this.#cache.get(KEY);
    invariant(policy, 'there are always settings');
    return policy;
  }

  /** For whoever has just changed the settings in SQL. */
  put(settings: Settings): Promise<void> {
    return this.#cache.put(KEY, settings);
  }

  async setRules(rules: Rule[]): Promise<void> {
    checkRules(rules);
    await this.put(await this.#ledger.saveSettings({ traffic: { rules } }));
  }

  async editRules(edit: RuleEdit): Promise<void> {
    checkRules(edit.changes.flatMap(({ to }) => to ?? []));
    await this.put(orThrow(await this.#ledger.editRules(edit)));
  }

  /** Drops what this node holds, after the database has gone back in time. */
  clear(): void {
    this.#cache.clear();
  }

  async setEssentialOnly(essentialOnly: boolean): Promise<void> {
    await this.put(await this.#ledger.saveSettings({ essentialOnly }));
  }
}

function prepare(settings: Settings): Policy {
  const rules = settings.traffic?.rules ?? DEFAULT_RULES;
  const limitsOn = (door: Door) => {
    const limits = rules.filter(({ on }) => on === door).map(limitOf);
    // A rule that is given twice counts once.
    const distinct = [...new Map(limits.map((limit) => [limit.key, limit])).values()];
    return distinct.sort((a, b) => SCOPES.indexOf(a.per) - SCOPES.indexOf(b.per));
  };
  const limits = Object.fromEntries(DOORS.map((door) => [door, limitsOn(door)])) as Policy['limits'];
  return { ...settings, rules, limits };
}
