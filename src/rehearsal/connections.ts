// This is a minimal HTTP/1.1 client. A crowd of 100,000 shares its cores with the server that it measures, and
// node:http costs several times as much for each request.
import { connect, isIP, type Socket } from 'node:net';
import { connect as connectWithTls } from 'node:tls';

const MAX_CONNECTIONS = 8000;
/** New connections are opened only so fast, because those in use are usually free again sooner. */
const MAX_CONNECTING = 32;
const TIMEOUT_MS = 20_000;
const HEAD_END = '\r\n\r\n';
const scratch = Buffer.alloc(65_536);

export interface RawAnswer {
  status: number;
  head: string;
  /** Each character is one byte. It is empty unless the body is JSON or HTML that is not compressed. */
  body: string;
}

interface Exchange {
  request: string;
  /** It gets undefined if no answer came. */
  settle(answer: RawAnswer | undefined): void;
}

/** Shares a bounded number of kept-alive connections among any number of callers. */
export class Connections {
  readonly bytes = { sent: 0, received: 0 };
  peak = 0;
  readonly #url: URL;
  readonly #all = new Set<Connection>();
  readonly #idle: Connection[] = [];
  #connecting = 0;
  #waiting: Exchange[] = [];
  #next = 0;
  readonly #sweep = setInterval(() => this.#endSilentOnes(), 1000).unref();

  constructor(url: URL) {
    this.#url = url;
  }

  /** `request` is the whole message, in ASCII. */
  send(request: string): Promise<RawAnswer | undefined> {
    this.bytes.sent += request.length;
    return new Promise((settle) => {
      this.#waiting.push({ request, settle });
      this.#dispatch();
    });
  }

  close(): void {
    clearInterval(this.#sweep);
    for (const { socket } of this.#all) socket.destroy();
  }

  #take(): Exchange | undefined {
    const exchange = this.#waiting[this.#next++];
    // Behind a server that cannot keep up the queue never empties, so what has been taken is dropped as it goes.
    if (this.#next * 2 >= this.#waiting.length) [this.#waiting, this.#next] = [this.#waiting.slice(this.#next), 0];
    return exchange;
  }

  #dispatch(): void {
    while (this.#waiting.length > 0) {
      const idle = this.#idle.pop();
      if (idle?.socket.writable) idle.start(this.#take() as Exchange);
      else if (idle) continue;
      else if (this.#connecting < MAX_CONNECTING && this.#all.size < MAX_CONNECTIONS)
        this.#open().start(this.#take() as Exchange);
      else return;
    }
  }

  #open(): Connection {
    const connection = new Connection(this.#url, this.bytes, () => {
      this.#idle.push(connection);
      this.#dispatch();
    });
    let isConnecting = true;
    const carryOn = () => {
      if (isConnecting) this.#connecting--;
      isConnecting = false;
      this.#dispatch();
    };
    this.#connecting++;
    this.peak = Math.max(this.peak, this.#all.add(connection).size);
    connection.socket.on('connect', carryOn).on('close', () => {
      this.#all.delete(connection);
      carryOn();
    });
    return connection;
  }

  #endSilentOnes(): void {
    const limit = performance.now() - TIMEOUT_MS;
    for (const { socket, sentAt } of this.#all) if (sentAt < limit) socket.destroy();
  }
}

class Connection {
  readonly socket: Socket;
  sentAt = 0;
  readonly #onIdle: () => void;
  #exchange: Exchange | undefined;
  #head = '';
  #text = '';
  /** The body has so many bytes still to come, or comes in chunks. */
  #left: number | 'chunks' = 0;
  #keepsBody = false;

  constructor({ protocol, hostname, port }: URL, bytes: { received: number }, onIdle: () => void) {
    const host = hostname.replace(/^\[|\]$/g, '');
    const callback = (length: number) => {
      bytes.received += length;
      this.#read(length);
      return true;
    };
    const options = { host, noDelay: true, onread: { buffer: scratch, callback } };
    this.#onIdle = onIdle;
    this.socket =
      protocol === 'https:'
        ? connectWithTls({ ...options, port: Number(port || 443), servername: isIP(host) ? undefined : host })
        : connect({ ...options, port: Number(port || 80) });
    this.socket.on('error', () => {}).on('close', () => this.#exchange?.settle(undefined));
  }

  start(exchange: Exchange): void {
    [this.#exchange, this.#head, this.#text, this.sentAt] = [exchange, '', '', performance.now()];
    this.socket.write(exchange.request, 'latin1');
  }

  #read(length: number): void {
    const from = this.#head ? 0 : this.#readHead(length);
    if (from === undefined) return;
    if (this.#keepsBody || this.#left === 'chunks') this.#text += scratch.toString('latin1', from, length);
    if (this.#left !== 'chunks') this.#left -= length - from;
    const body = this.#left === 'chunks' ? joinChunks(this.#text) : this.#left > 0 ? undefined : this.#text;
    if (body === undefined) return;
    this.#exchange?.settle({
      status: Number(this.#head.slice(9, 12)),
      head: this.#head,
      body: this.#keepsBody ? body : '',
    });
    this.#exchange = undefined;
    if (/^connection: close/im.test(this.#head)) this.socket.destroy();
    else this.#onIdle();
  }

  /** Gives the position at which the body begins, once the whole head has come. */
  #readHead(length: number): number | undefined {
    const before = this.#text.length;
    const text = this.#text + scratch.toString('latin1', 0, Math.min(length, 8192));
    const end = text.indexOf(HEAD_END);
    [this.#head, this.#text] = end < 0 ? ['', text] : [text.slice(0, end), ''];
    if (end < 0) return undefined;
    const declared = /^content-length: *(\d+)/im.exec(this.#head)?.[1];
    this.#left = declared ? Number(declared) : 'chunks';
    this.#keepsBody = /^content-type:.*(json|html)/im.test(this.#head) && !/^content-encoding/im.test(this.#head);
    return end + HEAD_END.length - before;
  }
}

/** Gives the body once its last chunk has come. */
function joinChunks(text: string): string | undefined {
  let body = '';
  for (let at = 0; ; ) {
    const start = text.indexOf('\r\n', at) + 2;
    const size = Number.parseInt(text.slice(at, start), 16);
    if (start < 2 || start + size + 2 > text.length || Number.isNaN(size)) return undefined;
    if (size === 0) return body;
    body += text.slice(start, start + size);
    at = start + size + 2;
  }
}
