// Relies on: a server's `_handle`, and a handle that comes back from another process being a copy.
// Why: Node accepts one connection for each listener in an iteration of the event loop.
// Gain: a busy process lets in 128 new connections for each iteration in place of one, which was a few dozen a second.
import { spawn } from 'node:child_process';
import { on, once } from 'node:events';
import type { Server as HttpServer } from 'node:http';
import { createServer, type Server } from 'node:net';
import { codeOf, messageOf, SetupError } from '../../errors.ts';

const MAX_CONNECTIONS = 60_000;
const BACKLOG = 65_535;
export const LISTENERS = 128;
const COPIES = LISTENERS - 1;
const SEND_BACK = `process.on('message', (count, handle) => { while (count--) process.send('', handle); })`;

/** Listens on many copies of one socket. Each also wakes for a lone connection, which costs that under 1 ms. */
export async function listenManyTimes(server: HttpServer, host: string, port: number): Promise<() => Promise<unknown>> {
  limitConnections(server);
  await once(server.listen({ host, port, backlog: BACKLOG }), 'listening').catch((error) => {
    const cause = codeOf(error) === 'EADDRINUSE' ? 'the port is in use' : messageOf(error);
    throw new SetupError(`Cannot listen on ${host}:${port}: ${cause}. Change FLASHGATE_HOST or FLASHGATE_PORT.`);
  });
  const copies = (await copiesOf(server)).map((handle) =>
    createServer({ allowHalfOpen: true, noDelay: true }, (socket) => server.emit('connection', socket)).listen(
      handle,
      BACKLOG,
    ),
  );
  return () => Promise.all([server, ...copies].map((listener) => new Promise((closed) => listener.close(closed))));
}

/** `maxConnections` would count only those of one listener. */
function limitConnections(server: Server): void {
  let open = 0;
  const onClose = () => open--;
  server.on('connection', (socket) => {
    socket.on('close', onClose);
    if (++open > MAX_CONNECTIONS) socket.destroy();
  });
}

/** Node has no dup(2), but a handle that comes back from another process is a copy. */
async function copiesOf(server: Server): Promise<unknown[]> {
  const child = spawn(process.execPath, ['-e', SEND_BACK], { stdio: ['ignore', 'ignore', 'ignore', 'ipc'], env: {} });
  // The bare handle is sent, because the child would accept connections on a whole server.
  child.send(COPIES, (server as Server & { _handle: Server })._handle);
  const handles: unknown[] = [];
  for await (const [, handle] of on(child, 'message', { close: ['close'] })) {
    if (handles.push(handle) === COPIES) child.kill('SIGKILL');
  }
  return handles;
}
