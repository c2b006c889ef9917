import { once } from 'node:events';
import { connect, createServer } from 'node:net';
import { freePort } from './processes.js';

/** A TCP relay in front of a loopback port, which can cut connections half-way through a reply. */
export async function startRelay(targetPort) {
  const sockets = new Set();
  const relay = { port: await freePort(), repliesToCut: 0 };
  const server = createServer((client) => {
    const target = connect(targetPort, '127.0.0.1');
    for (const [socket, other] of [
      [client, target],
      [target, client],
    ]) {
      sockets.add(socket.setNoDelay());
      socket
        .on('error', () => {})
        .on('close', () => {
          sockets.delete(socket);
          other.destroySoon();
        });
    }
    client.pipe(target);
    target.on('data', (reply) => {
      if (relay.repliesToCut === 0) return client.write(reply);
      relay.repliesToCut--;
      client.write(reply.subarray(0, reply.length >> 1));
      target.destroy();
    });
  });
  await once(server.listen(relay.port, '127.0.0.1'), 'listening');
  relay.stop = () => {
    server.close();
    for (const socket of sockets) socket.destroy();
  };
  return relay;
}
