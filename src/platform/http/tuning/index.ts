// This folder holds all that relies on what Node or V8 does not document. Each file says what it
// relies on and what that gains, and test/tuning fails if the behaviour changes. Other code imports only this file.

import {
  createServer,
  type IncomingMessage,
  type RequestListener,
  type Server,
  type ServerOptions,
  type ServerResponse,
} from 'node:http';
import { AcceptPriority } from './accept-priority.ts';
import { IterationLimit } from './iteration-limit.ts';
import { LISTENERS, listenManyTimes } from './listeners.ts';
import { DivertibleRequest } from './request-body.ts';
import { turnPretenuringOff } from './v8.ts';

export { discardBody, receiveBody } from './request-body.ts';

export interface Tuning {
  /** Requests for these paths may wait a moment for the sake of new connections. */
  deferrablePaths: RegExp;
}

export interface TunedServer {
  server: Server;
  /** Gives a function that stops listening, and resolves once every connection has closed. */
  listen(host: string, port: number): Promise<() => Promise<unknown>>;
}

/** Creates a `node:http` server that stays responsive under tens of thousands of busy connections. */
export function createTunedServer(options: ServerOptions, tuning: Tuning, handle: RequestListener): TunedServer {
  turnPretenuringOff();
  const iterationLimit = new IterationLimit();
  const acceptPriority = new AcceptPriority(LISTENERS, tuning.deferrablePaths);

  function serve(request: IncomingMessage, response: ServerResponse): void {
    iterationLimit.onRequest(Date.now());
    if (acceptPriority.mustDefer(request)) acceptPriority.defer(request, () => serve(request, response));
    else handle(request, response);
  }

  const server = createServer({ ...options, IncomingMessage: DivertibleRequest }, serve) as Server;
  return {
    server,
    async listen(host, port) {
      const stopListening = await listenManyTimes(server, host, port);
      // This listener comes after the limit on connections, so that nothing is read from one that is turned away.
      server.on('connection', (socket) => acceptPriority.onConnection(socket));
      return () => stopListening().finally(() => iterationLimit.close());
    },
  };
}
