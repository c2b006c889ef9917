import { IncomingMessage } from 'node:http';

/** Gets each chunk of a body, then null. */
type Receiver = (chunk: Buffer | null) => void;
const ignore: Receiver = () => {};

/**
 * A request whose body can bypass its stream. Starting, ending and destroying a stream takes several ticks,
 * which is a large part of a small request's cost even when nobody reads the body.
 */
export class Incoming extends IncomingMessage {
  #receive: Receiver | undefined;

  static {
    // node:http keeps a request until it has ended, or until its connection brings another.
    Object.defineProperty(Incoming.prototype, 'readableEnded', {
      get(this: Incoming) {
        return this.#receive ? this.complete : Reflect.get(IncomingMessage.prototype, 'readableEnded', this);
      },
    });
  }

  divertBody(receive: Receiver): void {
    while (this.readableLength > 0) receive(this.read());
    if (this.complete) receive(null);
    else this.#receive = receive;
  }

  /** For a request that is answered: what is still to come of its body goes nowhere. */
  dropBody(): void {
    if (!this.#receive && !this.complete) this.divertBody(ignore);
  }

  override push(chunk: Buffer | null): boolean {
    if (!this.#receive) return super.push(chunk);
    this.#receive(chunk);
    if (chunk === null) this.emit('end');
    return true;
  }

  override resume(): this {
    return this.#receive ? this : super.resume();
  }
}
