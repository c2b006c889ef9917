// The front of a baseline, on bare node:http: "direct" writes SQL itself; the others reserve in Redis and publish.
import { createServer } from 'node:http';
import { connect } from 'amqplib';
import { Redis } from 'ioredis';
import { purchaseOf, QUEUE, store } from './orders.js';

const RESERVE = `if redis.call('SISMEMBER', KEYS[2], ARGV[1]) == 1 then return 0 end
if tonumber(redis.call('GET', KEYS[1])) < tonumber(ARGV[2]) then return 0 end
redis.call('DECRBY', KEYS[1], ARGV[2])
return redis.call('SADD', KEYS[2], ARGV[1])`;
const [kind, port] = process.argv.slice(2);

async function reserveAndPublish() {
  const redis = new Redis(process.env.REDIS_URL, { enableAutoPipelining: true });
  redis.defineCommand('reserve', { numberOfKeys: 2, lua: RESERVE });
  await redis.set('stock', 10_000_000);
  const channel = await (await connect(process.env.AMQP_URL, { noDelay: true })).createConfirmChannel();
  await channel.assertQueue(QUEUE, { durable: true });
  return async (purchase) => {
    if (!(await redis.reserve('stock', 'buyers', purchase.buyer, purchase.quantity))) return 409;
    const message = Buffer.from(JSON.stringify(purchase));
    return new Promise((resolve) =>
      channel.sendToQueue(QUEUE, message, { persistent: true }, (error) => resolve(error ? 503 : 202)),
    );
  };
}

const take = kind === 'direct' ? (purchase) => store([purchase]).then(() => 201) : await reserveAndPublish();

createServer((request, response) => {
  let body = '';
  request.on('data', (chunk) => {
    body += chunk;
  });
  request.on('end', async () => {
    const purchase = purchaseOf(request, body);
    response
      .writeHead(purchase ? await take(purchase) : 401, ['content-type', 'application/json'])
      .end(JSON.stringify(purchase));
  });
}).listen(Number(port), '127.0.0.1');
