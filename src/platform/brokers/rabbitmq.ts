import { isIP } from 'node:net';
import { type Channel, type ChannelModel, type ConsumeMessage, connect } from 'amqplib';
import { type Address, MAX_MESSAGES_PER_BATCH, type Receiver, type Sender } from './adapter.ts';
import { Inbox } from './inbox.ts';

const NOT_FOUND = 404;

/** A queue that was declared beforehand is used as it is, whatever its type and arguments are. */
async function ensureQueue(connection: ChannelModel, queue: string): Promise<void> {
  // The server closes a channel on which it was asked about a missing queue, so each question has its own.
  const ask = async (question: (channel: Channel) => Promise<unknown>) => {
    const channel = (await connection.createChannel()).on('error', () => {});
    await question(channel);
    await channel.close();
  };
  await ask((channel) => channel.checkQueue(queue)).catch((error) => {
    if (error.code !== NOT_FOUND) throw error;
    return ask((channel) => channel.assertQueue(queue, { durable: true }));
  });
}

async function open({ hosts: [{ host, port }], login, path, tls, topic }: Address, onFault: (fault?: Error) => void) {
  const connection = await connect(
    {
      protocol: tls ? 'amqps' : 'amqp',
      hostname: host,
      port,
      ...login,
      vhost: encodeURIComponent(path || '/'),
      heartbeat: 10,
    },
    { ...tls, ...(!isIP(host) && { servername: host }), noDelay: true },
  );
  connection.on('error', onFault);
  try {
    await ensureQueue(connection, topic);
    const channel = await connection.createConfirmChannel();
    channel.on('error', onFault).on('close', onFault);
    return { channel, close: () => connection.close() };
  } catch (error) {
    await connection.close().catch(() => {});
    throw error;
  }
}

export async function openSender(address: Address): Promise<Sender> {
  const { channel, close } = await open(address, () => {});
  let wasReturned = false;
  channel.on('return', () => {
    wasReturned = true;
  });
  return {
    async send(messages) {
      for (const { id, body } of messages) {
        const options = { messageId: id, contentType: 'application/json', persistent: true, mandatory: true };
        channel.sendToQueue(address.topic, Buffer.from(body), options);
      }
      await channel.waitForConfirms();
      // A message to a deleted queue is confirmed too.
      if (wasReturned) throw new Error('The queue is gone.');
    },
    close,
  };
}

export async function openReceiver(address: Address): Promise<Receiver> {
  const inbox = new Inbox<ConsumeMessage>();
  const { channel, close } = await open(address, inbox.fail);
  await channel.prefetch(MAX_MESSAGES_PER_BATCH * 2);
  await channel.consume(address.topic, (message) =>
    message ? inbox.add(message) : inbox.fail(new Error('The queue is gone.')),
  );
  return {
    async receive() {
      const messages = await inbox.take();
      const last = messages.at(-1);
      return {
        bodies: messages.map(({ content }) => String(content)),
        acknowledge: async () => last && channel.ack(last, true),
      };
    },
    close,
  };
}
