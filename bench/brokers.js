import { http, KEYS } from '../test/support/flashgate.js';
import { startKafka } from '../test/support/kafka.js';
import { startPulsar } from '../test/support/pulsar.js';
import { startRabbitMq } from '../test/support/rabbitmq.js';
import { startRedis } from '../test/support/redis.js';
import { startRocketMq } from '../test/support/rocketmq.js';
import { startSql } from '../test/support/sql.js';
import { clusterOver } from './cluster.js';
import { contest } from './contest.js';
import { onFresh, openSale, ordersStored, storing, unitsHeld, warmUp } from './rush.js';

export async function brokers() {
  const [sql, redis] = await Promise.all([startSql(), startRedis()]);
  const entrants = { 'The Redis stream': onFresh(clusterOver({ sql, redis }), storing()) };
  for (const [name, start] of Object.entries({
    RabbitMQ: startRabbitMq,
    Kafka: startKafka,
    RocketMQ: startRocketMq,
    Pulsar: startPulsar,
  })) {
    entrants[name] = async () => {
      const broker = await start();
      const deployment = clusterOver({ sql, redis }, { FLASHGATE_QUEUE_URL: broker.url }, [broker.process.pid]);
      return onFresh(deployment, throughBroker)().finally(broker.stop);
    };
  }
  await contest('Orders stored, by queue', entrants);
  await Promise.all([sql.stop(), redis.stop()]);
}

async function throughBroker(flashgate) {
  async function consumed() {
    const { text } = await http('GET', `${flashgate.workers[0].url}/metrics`, { bearer: KEYS.FLASHGATE_ADMIN_KEY });
    return Number(/batch_size_sum{stage="broker"} (\d+)/.exec(text)?.[1] ?? 0);
  }
  // A JVM needs longer than Node to warm up.
  for (let round = 0; round < 3; round++) await warmUp(flashgate);
  const before = await consumed();
  const rush = await openSale(flashgate);
  const result = await ordersStored(flashgate, rush);
  return {
    ...result,
    notes: `${((100 * ((await consumed()) - before)) / (await unitsHeld(rush.sale))).toFixed(0)}% came through the broker`,
  };
}
