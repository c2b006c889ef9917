import type { CodesImport, HiddenRows, ItemImport, ListImport, ShipmentImport } from '../contract/admin-views.ts';
import type { SaleDocument, StoredSale } from '../contract/sale-document.ts';
import type { SaleEdit } from '../contract/sale-edit.ts';
import type { AuditView } from '../contract/views.ts';
import { type Call, type Connection, path, request, requestJson } from './http.ts';

export interface AdminOptions extends Connection {
  key: string;
  /** With the admin key, the action log records this name. A named key is logged by its own. */
  operator?: string;
}

export interface UploadOptions {
  charset?: string;
  /** What columns mean, each as `field=Header` or `ignore=Header`. */
  columns?: string[];
  /** With `false`, the first row is data, and the columns go by their letters. */
  header?: boolean;
  /** Without this, a sheet that has hidden rows is refused as `hidden_rows`. */
  hiddenRows?: HiddenRows;
  preview?: boolean;
  /** The id of a preview. The import is refused as `stale` if it would do anything else. */
  previewed?: string;
}

const FILE_TIMEOUT_MS = 3_600_000;

export const listRoute = (sale: string | undefined) =>
  sale === undefined ? '/v1/admin/block-list' : path`/v1/admin/sales/${sale}/allow-list`;

/** Calls the operator's routes. */
export class AdminClient {
  readonly #options: AdminOptions;

  constructor(options: AdminOptions) {
    this.#options = options;
  }

  applySale(id: string, document: SaleDocument): Promise<StoredSale> {
    return this.call('PUT', path`/v1/admin/sales/${id}`, { json: document });
  }

  /** Changes single fields. It is refused as `stale` if someone else has changed one of them meanwhile. */
  editSale(id: string, edit: SaleEdit): Promise<StoredSale> {
    return this.call('PATCH', path`/v1/admin/sales/${id}`, { json: edit });
  }

  audit(id: string): Promise<AuditView> {
    return this.call('GET', path`/v1/admin/sales/${id}/audit`);
  }

  importItems(sale: string, file: Blob, options?: UploadOptions): Promise<ItemImport> {
    return this.#upload('POST', path`/v1/admin/sales/${sale}/items.csv`, file, options);
  }

  /** Gives the slots of a series their own items. */
  importSlotItems(series: string, file: Blob, options?: UploadOptions): Promise<ItemImport> {
    return this.#upload('POST', path`/v1/admin/series/${series}/items.csv`, file, options);
  }

  /** Replaces a sale's allow-list or, with no sale, the block list. */
  importList(sale: string | undefined, file: Blob, options?: UploadOptions): Promise<ListImport> {
    return this.#upload('PUT', listRoute(sale), file, options);
  }

  /** Replaces a sale's presale codes. */
  importCodes(sale: string, file: Blob, options?: UploadOptions): Promise<CodesImport> {
    return this.#upload('PUT', path`/v1/admin/sales/${sale}/codes`, file, options);
  }

  /** Marks the orders that a carrier's file names as shipped. */
  importShipments(sale: string, file: Blob, options?: UploadOptions): Promise<ShipmentImport> {
    return this.#upload('POST', path`/v1/admin/sales/${sale}/shipments.csv`, file, options);
  }

  /** Gives the URL for an `imageUrl` or a `logoUrl`. */
  async uploadPicture(body: Blob): Promise<string> {
    return (await this.call<{ url: string }>('POST', '/v1/admin/pictures', { body, timeoutMs: FILE_TIMEOUT_MS })).url;
  }

  /** The response's body is the CSV file. */
  exportOrders(sale: string, { excel = false } = {}): Promise<Response> {
    return this.download(`${path`/v1/admin/sales/${sale}/orders.csv`}?excel=${excel}`);
  }

  /** The response's body is one HTML file. */
  exportReport(sale: string, language = 'en'): Promise<Response> {
    return this.download(path`/v1/admin/sales/${sale}/report.html?lang=${language}`);
  }

  /** Calls any route of /openapi.json that the key opens. */
  call<Result>(method: string, route: string, call?: Call): Promise<Result> {
    return requestJson(this.#options, method, route, this.#signed(call));
  }

  /** Calls any route that gives a file. */
  download(route: string): Promise<Response> {
    const call = this.#signed({ timeoutMs: FILE_TIMEOUT_MS });
    return request(this.#options, 'GET', route, call, async (response) => response);
  }

  #upload<Result>(method: string, route: string, body: Blob, options: UploadOptions = {}) {
    const { charset, columns = [], header = true, hiddenRows, preview = false, previewed } = options;
    const query = new URLSearchParams({
      preview: String(preview),
      ...(charset && { charset }),
      ...(!header && { header: 'false' }),
      ...(hiddenRows && { hiddenRows }),
      ...(previewed && { previewed }),
    });
    for (const column of columns) query.append('column', column);
    const call = { body, headers: { 'content-type': 'text/csv' }, timeoutMs: FILE_TIMEOUT_MS };
    return this.call<Result>(method, `${route}?${query}`, call);
  }

  #signed(call: Call = {}): Call {
    const { key, operator } = this.#options;
    return {
      ...call,
      bearer: key,
      headers: { ...call.headers, ...(operator && { 'flashgate-operator': encodeURIComponent(operator) }) },
    };
  }
}
