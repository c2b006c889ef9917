// Pulsar is reached by its WebSocket API, because its client for Node is native code that must match the machine.

import { randomInt } from 'node:crypto';
import { once } from 'node:events';
import { WebSocket } from 'ws';
import type { Host } from '../store-url.ts';
import { type Address, groupOf, MAX_MESSAGES_PER_BATCH, type Message, type Receiver, type Sender } from './adapter.ts';
import { Inbox } from './inbox.ts';

const HANDSHAKE_MS = 10_000;
/** The broker closes a connection that has been silent for five minutes, and a lost one would never say so. */
const PING_EVERY_MS = 10_000;

async function open(
  address: Address,
  role: string,
  rest: string,
  onText: (text: string) => void,
  onFault: (fault?: Error) => void,
) {
  const { hosts, login, path, tls, topic } = address;
  const { host, port = tls ? 8443 : 8080 } = hosts[randomInt(hosts.length)] as Host;
  const origin = `${tls ? 'wss' : 'ws'}://${host.includes(':') ? `[${host}]` : host}:${port}`;
  const socket = new WebSocket(`${origin}/ws/v2/${role}/persistent/${path || 'public/default'}/${topic}${rest}`, {
    ...(tls as object),
    handshakeTimeout: HANDSHAKE_MS,
    headers: login && { authorization: `Bearer ${login.password}` },
  });
  socket.on('error', onFault).on('message', (data) => onText(String(data)));
  await once(socket, 'open');

  let hasAnswered = true;
  const pinging = setInterval(() => {
    if (!hasAnswered) return socket.terminate();
    hasAnswered = false;
    socket.ping();
  }, PING_EVERY_MS).unref();
  socket.on('pong', () => (hasAnswered = true));
  socket.on('close', () => {
    clearInterval(pinging);
    onFault();
  });
  return {
    send: (frame: object) =>
      new Promise<void>((sent, failed) =>
        socket.send(JSON.stringify(frame), (fault) => (fault ? failed(fault) : sent())),
      ),
    close: async () => socket.close(),
  };
}

export async function openSender(address: Address): Promise<Sender> {
  const waiting = new Map<string, (fault?: Error) => void>();
  let sent = 0;
  function onReceipt(text: string): void {
    const { context, result, errorMsg } = JSON.parse(text);
    waiting.get(context)?.(result === 'ok' ? undefined : new Error(errorMsg ?? result));
  }
  function onFault(fault = new Error('The connection has ended.')): void {
    for (const settle of waiting.values()) settle(fault);
  }
  const { send, close } = await open(address, 'producer', '', onReceipt, onFault);

  function store({ id, key, body }: Message): Promise<void> {
    const context = String(sent++);
    const stored = new Promise<void>((resolve, reject) => {
      waiting.set(context, (fault) => (fault ? reject(fault) : resolve()));
      send({ context, key, properties: { id }, payload: Buffer.from(body).toString('base64') }).catch(reject);
    });
    return stored.finally(() => waiting.delete(context));
  }
  return { send: (messages) => Promise.all(messages.map(store)), close };
}

export async function openReceiver(address: Address): Promise<Receiver> {
  const inbox = new Inbox<{ messageId: string; payload: string }>();
  const options = `subscriptionType=Shared&subscriptionInitialPosition=Earliest&receiverQueueSize=${2 * MAX_MESSAGES_PER_BATCH}`;
  const { send, close } = await open(
    address,
    'consumer',
    `/${groupOf(address)}?${options}`,
    (text) => inbox.add(JSON.parse(text)),
    inbox.fail,
  );
  return {
    async receive() {
      const messages = await inbox.take();
      return {
        bodies: messages.map(({ payload }) => Buffer.from(payload, 'base64').toString()),
        acknowledge: () => Promise.all(messages.map(({ messageId }) => send({ messageId }))),
      };
    },
    close,
  };
}
