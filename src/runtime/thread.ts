import { parentPort, Worker } from 'node:worker_threads';
import { invariant, messageOf, Outage, SetupError } from './errors.ts';

const ERROR_KINDS = { Outage, SetupError, Error };

type Call = [id: number, method: string, args: unknown[]];
type Reply = [id: number, result: unknown, failure?: { kind: keyof typeof ERROR_KINDS; message: string }];

export interface Thread {
  call(method: string, args: unknown[]): Promise<unknown>;
  stop(): Promise<void>;
}

/** Calls functions on a worker thread, which starts on the first call. Arguments and results are JSON data. */
export function lazyThread(entryFile: string, workerData: unknown): Thread {
  const pending = new Map<number, { resolve(result: unknown): void; reject(error: Error): void }>();
  let worker: Worker | undefined;
  let lastId = 0;

  function start(): Worker {
    const started = new Worker(entryFile, { workerData, resourceLimits: { maxYoungGenerationSizeMb: 16 } });
    started.on('message', (message: string) => {
      const [id, result, failure]: Reply = JSON.parse(message);
      const call = pending.get(id);
      pending.delete(id);
      if (failure) call?.reject(new ERROR_KINDS[failure.kind](failure.message));
      else call?.resolve(result);
    });
    started.on('error', (error) => {
      worker = undefined;
      for (const call of pending.values()) call.reject(new Outage(messageOf(error)));
      pending.clear();
    });
    return started;
  }

  return {
    call: (method, args) =>
      new Promise((resolve, reject) => {
        worker ??= start();
        pending.set(++lastId, { resolve, reject });
        worker.postMessage(JSON.stringify([lastId, method, args] satisfies Call));
      }),
    async stop() {
      await worker?.terminate();
    },
  };
}

/** The worker's side of `lazyThread`. */
export function answerCalls(answer: (method: string, args: unknown[]) => Promise<unknown>): void {
  const port = parentPort;
  invariant(port, 'calls are answered on a worker thread');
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
