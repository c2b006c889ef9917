// Relies on: node:http feeding a body through `push`, and asking `readableEnded` whether a request is over.
// Why: starting, ending and destroying a request's stream takes several ticks, even when nobody reads the body.
// Gain: together with answering in one plain write, this took a third off the cost of a sold-out answer.
import { IncomingMessage } from 'node:http';

/** Gets each chunk of a body, then null. */
type Receiver = (chunk: Buffer | null) => void;
const ignore: Receiver = () => {};

/** A request whose body can bypass its stream. */
export class DivertibleRequest extends IncomingMessage {
  #receive: Receiver | undefined;

  static {
    // node:http keeps a request until it has ended, or until its connection brings another.
    Object.defineProperty(DivertibleRequest.prototype, 'readableEnded', {
      get(this: DivertibleRequest) {
        return this.#receive ? this.complete : Reflect.get(IncomingMessage.prototype, 'readableEnded', this);
      },
    });
  }

  divertBody(receive: Receiver): void {
    while (this.readableLength > 0) receive(this.read());
    if (this.complete) receive(null);
    else this.#receive = receive;
  }

  /** Throws away what is still to come of the body of a request that has been answered. */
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

/** Passes a request's body to `receive`, chunk by chunk, and then null. */
export const receiveBody = (request: IncomingMessage, receive: Receiver) =>
  (request as DivertibleRequest).divertBody(receive);

export const discardBody = (request: IncomingMessage) => (request as DivertibleRequest).dropBody();
