import type { IncomingMessage } from 'node:http';
import type { Accounts } from '../admission/accounts.ts';
import type { Admission } from '../admission/admission.ts';
import type { Lists } from '../admission/lists.ts';
import type { Policies } from '../admission/policy.ts';
import type { Rooms } from '../admission/room/rooms.ts';
import type { Catalog } from '../catalog/catalog.ts';
import type { StatusBoard } from '../catalog/status.ts';
import type { Ledgers } from '../ledger/open.ts';
import type { Audit } from '../operate/audit.ts';
import type { LiveBoard } from '../operate/live.ts';
import type { Membership } from '../operate/membership.ts';
import type { SaleEditor } from '../operate/sales.ts';
import type { Buy } from '../purchase/buying.ts';
import type { Desk } from '../purchase/desk.ts';
import type { Settling } from '../purchase/settling.ts';
import type { SoldOutMemory } from '../purchase/sold-out.ts';
import type { Clock } from '../runtime/clock.ts';
import type { Config } from '../runtime/config.ts';
import type { Log } from '../runtime/log.ts';
import type { Meters } from '../runtime/meters.ts';
import type { Pressure } from '../runtime/pressure.ts';
import type { Secrets } from '../runtime/secrets.ts';

/** What the routes are given. */
export interface Services {
  config: Config;
  secrets: Secrets;
  log: Log;
  clock: Clock;
  pressure: Pressure;
  ledgers: Ledgers;
  catalog: Catalog;
  status: StatusBoard;
  addressOf(request: IncomingMessage): string;
  policies: Policies;
  lists: Lists;
  admission: Admission;
  accounts: Accounts;
  rooms: Rooms;
  soldOut: SoldOutMemory;
  desk: Desk;
  buy: Buy;
  settling: Settling;
  editor: SaleEditor;
  audit: Audit;
  meters: Meters;
  live: LiveBoard;
  membership: Membership;
  /** Rejects with Outage while this node cannot sell. */
  checkReady(): Promise<unknown>;
}
