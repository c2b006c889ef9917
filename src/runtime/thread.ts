import { MessageChannel, type MessagePort, receiveMessageOnPort, Worker, workerData } from 'node:worker_threads';
import { messageOf, Outage, SetupError } from './errors.ts';

const ERROR_KINDS = { Outage, SetupError, Error };

type Call = [id: number, method: string, args: unknown[]];
type Reply = [id: number, result: unknown, failure?: { kind: keyof typeof ERROR_KINDS; message: string }];

export interface Thread {
  call(method: string, args: unknown[]): Promise<unknown>;
  /** Settles the calls that have been answered, without waiting for the event loop to get to them. */
  takeReplies(): void;
  stop(): Promise<void>;
}

/** Calls functions on a worker thread, which starts on the first call. Arguments and results are JSON data. */
export function lazyThread(entryFile: string, settings: object): Thread {
  const pending = new Map<number, { resolve(result: unknown): void; reject(error: Error): void }>();
  let running: { worker: Worker; port: MessagePort } | undefined;
  let lastId = 0;

  function settle(message: string): void {
    const [id, result, failure]: Reply = JSON.parse(message);
    const call = pending.get(id);
    pending.delete(id);
    if (failure) call?.reject(new ERROR_KINDS[failure.kind](failure.message));
    else call?.resolve(result);
  }

  function start(): NonNullable<typeof running> {
    // A channel of our own, because the worker's built-in one can only be read by the event loop.
    const { port1: port, port2: workerPort } = new MessageChannel();
    port.on('message', settle);
    const worker = new Worker(entryFile, {
      workerData: { ...settings, port: workerPort },
      transferList: [workerPort],
      resourceLimits: { maxYoungGenerationSizeMb: 16 },
    });
    worker.on('error', (error) => {
      running = undefined;
      for (const call of pending.values()) call.reject(new Outage(messageOf(error)));
      pending.clear();
    });
    return { worker, port };
  }

  return {
    call: (method, args) =>
      new Promise((resolve, reject) => {
        running ??= start();
        pending.set(++lastId, { resolve, reject });
        running.port.postMessage(JSON.stringify([lastId, method, args] satisfies Call));
      }),
    takeReplies() {
      while (running) {
        const received = receiveMessageOnPort(running.port);
        if (!received) return;
        settle(received.message);
      }
    },
    async stop() {
      await running?.worker.terminate();
    },
  };
}

/** The worker's side of `lazyThread`. */
export function answerCalls(answer: (method: string, args: unknown[]) => Promise<unknown>): void {
  const port: MessagePort = workerData.port;
  port.on('message', async (message: string) => {
    const [id, method, args]: Call = JSON.parse(message);
    let reply: Reply;
    try {
      reply = [id, await answer(method, args)];
    } catch (error) {
      const kind = error instanceof Outage ? 'Outage' : error instanceof SetupError ? 'SetupError' : 'Error';
      reply = [id, null, { kind, message: messageOf(error) }];
    }
    port.postMessage(JSON.stringify(reply));
  });
}
