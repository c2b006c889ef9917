import type { SaleDocument, StoredSale } from '../sale/document.ts';
import type { AuditView } from '../sale/views.ts';
import { type Call, type Connection, path, requestJson } from './http.ts';

/** The operator's routes. */
export class AdminClient {
  readonly #options: Connection & { key: string };

  constructor(options: Connection & { key: string }) {
    this.#options = options;
  }

  applySale(id: string, document: SaleDocument): Promise<StoredSale> {
    return this.call('PUT', path`/v1/admin/sales/${id}`, { json: document });
  }

  audit(id: string): Promise<AuditView> {
    return this.call('GET', path`/v1/admin/sales/${id}/audit`);
  }

  /** Any route of /openapi.json that the admin key opens. */
  call<Result>(method: string, route: string, call?: Call): Promise<Result> {
    return requestJson(this.#options, method, route, { ...call, bearer: this.#options.key });
  }
}
