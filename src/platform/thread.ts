import { MessageChannel, type MessagePort, receiveMessageOnPort, Worker, workerData } from 'node:worker_threads';
import { createBirpc } from 'birpc';
import { messageOf, Outage, SetupError } from './errors.ts';

const ERROR_KINDS = { Outage, SetupError, Error };
/** JSON is several times quicker than a structured clone for a batch of small objects. */
const CHANNEL = { serialize, deserialize, timeout: -1 };

export interface Thread<Calls> {
  call<Name extends keyof Calls>(
    name: Name,
    ...args: Calls[Name] extends (...args: infer Args) => unknown ? Args : never
  ): Promise<unknown>;
  /** Settles the calls that have been answered, without waiting for the event loop to get to them. */
  takeReplies(): void;
  stop(): Promise<void>;
}

/**
 * Calls functions on a worker thread, which starts on the first call. Arguments and results must be JSON data. The
 * worker may call `listeners` in turn. A fault that it does not catch ends the process, as one on this thread would.
 */
export function lazyThread<Calls>(entryFile: string, settings: object, listeners = {}): Thread<Calls> {
  let running: ReturnType<typeof start> | undefined;

  function start() {
    // The worker's built-in channel can be read only by the event loop, so it gets one of its own.
    const { port1: port, port2: workerPort } = new MessageChannel();
    let receive = (_text: string) => {};
    const rpc = createBirpc<Record<string, (...args: unknown[]) => unknown>>(listeners, {
      ...CHANNEL,
      post: (text) => port.postMessage(text),
      on: (listener) => (receive = listener),
    });
    port.on('message', receive);
    const worker = new Worker(entryFile, {
      workerData: { ...settings, port: workerPort },
      transferList: [workerPort],
      resourceLimits: { maxYoungGenerationSizeMb: 16 },
    });
    return { worker, port, rpc, receive };
  }

  return {
    call(name, ...args) {
      running ??= start();
      return running.rpc.$call(String(name), ...args);
    },
    takeReplies() {
      while (running) {
        const received = receiveMessageOnPort(running.port);
        if (!received) return;
        running.receive(received.message);
      }
    },
    async stop() {
      await running?.worker.terminate();
    },
  };
}

/** This is the worker's side of `lazyThread`. */
export function answerCalls<Calls extends object, Listeners extends object = object>(functions: Calls) {
  const port: MessagePort = workerData.port;
  return createBirpc<Listeners, Calls>(functions, {
    ...CHANNEL,
    post: (text) => port.postMessage(text),
    on: (receive) => port.on('message', receive),
  });
}

/** A reply carries its error as `e`. JSON would lose the error's class, by which callers know an outage from a bug. */
function serialize(message: { e?: unknown }): string {
  const { e: error } = message;
  if (!error) return JSON.stringify(message);
  const kind = error instanceof Outage ? 'Outage' : error instanceof SetupError ? 'SetupError' : 'Error';
  return JSON.stringify({ ...message, e: { kind, message: messageOf(error) } });
}

function deserialize(text: string): object {
  const message: { e?: { kind: keyof typeof ERROR_KINDS; message: string } } = JSON.parse(text);
  return message.e ? { ...message, e: new ERROR_KINDS[message.e.kind](message.e.message) } : message;
}
