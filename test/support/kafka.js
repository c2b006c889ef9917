import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Admin } from '@platformatic/kafka';
import { launchJava } from './jvm.js';
import { freePort, tempFolder } from './processes.js';
import { makeCertificates } from './tls.js';

/** One KRaft node that asks for a password, with a second listener for TLS. */
export async function startKafka() {
  const [port, controllerPort, folder] = [await freePort(), await freePort(), tempFolder('kafka')];
  const [tlsPort, tls] = [await freePort(), await makeCertificates()];
  const keyStore = join(folder, 'keystore.pem');
  writeFileSync(keyStore, readFileSync(tls.key, 'utf8') + readFileSync(tls.cert, 'utf8'));
  const file = join(folder, 'server.properties');
  writeFileSync(
    file,
    `process.roles=broker,controller
node.id=1
controller.quorum.voters=1@127.0.0.1:${controllerPort}
controller.listener.names=CONTROLLER
listeners=SASL_PLAINTEXT://127.0.0.1:${port},SASL_SSL://127.0.0.1:${tlsPort},CONTROLLER://127.0.0.1:${controllerPort}
listener.security.protocol.map=SASL_PLAINTEXT:SASL_PLAINTEXT,SASL_SSL:SASL_SSL,CONTROLLER:PLAINTEXT
inter.broker.listener.name=SASL_PLAINTEXT
sasl.enabled.mechanisms=PLAIN
sasl.mechanism.inter.broker.protocol=PLAIN
listener.name.sasl_plaintext.plain.sasl.jaas.config=org.apache.kafka.common.security.plain.PlainLoginModule required username="test" password="p@ss" user_test="p@ss";
listener.name.sasl_ssl.plain.sasl.jaas.config=org.apache.kafka.common.security.plain.PlainLoginModule required user_test="p@ss";
ssl.keystore.type=PEM
ssl.keystore.location=${keyStore}
log.dirs=${folder}/data
num.partitions=2
offsets.topic.replication.factor=1
offsets.topic.num.partitions=1
group.initial.rebalance.delay.ms=0
log.cleaner.dedupe.buffer.size=4000000
broker.session.timeout.ms=3000
broker.heartbeat.interval.ms=500
`,
  );
  const formatting = launchJava('kafka', [
    'kafka.tools.StorageTool',
    'format',
    '-t',
    'Zmxhc2hnYXRlLXRlc3RzLQ',
    '-c',
    file,
  ]);
  if ((await formatting.exited) !== 0) throw new Error(formatting.output);

  async function asAdmin(work) {
    const sasl = { mechanism: 'PLAIN', username: 'test', password: 'p@ss' };
    const admin = new Admin({ clientId: 'test', bootstrapBrokers: [`127.0.0.1:${port}`], sasl, retries: 0 });
    return work(admin).finally(() => admin.close());
  }
  const server = {
    url: `kafka://test:p%40ss@127.0.0.1:${port}`,
    tlsUrl: `kafka://test:p%40ss@127.0.0.1:${tlsPort}?ssl-ca=${tls.ca}`,
  };
  server.start = async () => {
    server.process = launchJava('kafka', ['kafka.Kafka', file]);
    await server.process.ready(() => asAdmin((admin) => admin.listTopics()), 120_000);
    return server;
  };
  server.stop = () => server.process.stop();
  server.restart = () => server.stop().then(server.start);
  server.deleteTopic = (topic) => asAdmin((admin) => admin.deleteTopics({ topics: [topic] }));
  return server.start();
}
