import { afterAll, beforeAll, expect, test } from 'vitest';
import { Broker } from '../../dist/platform/brokers/broker.js';
import { startKafka } from '../support/kafka.js';
import { until } from '../support/processes.js';

let server;
let broker;
beforeAll(async () => {
  server = await startKafka();
  broker = await Broker.at(server.url, 'queue');
});
afterAll(async () => {
  await broker?.close();
  await server?.stop();
});

const publish = (...bodies) =>
  until('a publication', () =>
    broker.publish(bodies.map((body) => ({ id: body, key: 'sale', body }))).then(() => true),
  );
const receive = (beforeAcknowledging) =>
  until('a batch', async () => {
    let received;
    await broker.consume(async (bodies) => {
      received = bodies;
      await beforeAcknowledging?.();
    });
    return received;
  });

test('a batch of a deleted topic, acknowledged late, does not hide the topic that replaced it', async () => {
  await publish('a', 'b', 'c');
  await receive(async () => {
    await server.deleteTopic('flashgate-orders');
    await publish('new');
  });
  expect(await receive()).toEqual(['new']);
});
