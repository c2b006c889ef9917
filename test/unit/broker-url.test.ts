import { expect, test } from 'vitest';
import { readBrokerUrl } from '../../src/platform/brokers/url.ts';

const read = (url) => readBrokerUrl('The URL', url, 'topic');

test.each([
  ['kafka://user:secret@broker.example:9092', true],
  ['rocketmq://user:secret@127.0.0.1:8081,broker.example:8081', true],
  ['kafka://user:secret@broker.example:9092?ssl-mode=DISABLED', false],
  ['kafka://user:secret@127.0.0.1:9092', false],
  ['kafka://broker.example:9092', false],
  ['pulsar://token:secret@broker.example/shop/sales', true],
  ['pulsar://broker.example:8080', false],
  ['amqp://user:secret@broker.example', false],
  ['amqps://user:secret@broker.example', true],
])('%s uses checked TLS: %s', (url, isChecked) => {
  expect(read(url).tls?.rejectUnauthorized ?? false).toBe(isChecked);
});

test.each([
  'kafka://user:secret@host?ssl=true',
  'kafka://user:secret%@host',
  'nats://user:secret@host',
  'pulsar://user:secret@host/tenant',
])('%s is refused without being quoted', (url) => {
  expect(() => read(url)).toThrow(/^The URL (?!.*secret)/);
});
