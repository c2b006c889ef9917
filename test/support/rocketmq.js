import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { launchJava } from './jvm.js';
import { accepts, freePort, tempFolder, until } from './processes.js';
import { makeCertificates } from './tls.js';

const OPENS = ['java.nio', 'sun.nio.ch', 'jdk.internal.ref', 'java.lang'].map(
  (name) => `--add-opens=java.base/${name}=ALL-UNNAMED`,
);

/** A name server, and a broker with its gRPC proxy. */
export async function startRocketMq() {
  const [namePort, brokerPort, haPort, grpcPort, remotingPort] = await Promise.all(Array.from({ length: 5 }, freePort));
  const home = tempFolder('rocketmq');
  const nameServer = `127.0.0.1:${namePort}`;
  mkdirSync(join(home, 'conf'));
  const write = (name, text) => {
    writeFileSync(join(home, 'conf', name), text);
    return join(home, 'conf', name);
  };
  const java = (main, ...args) =>
    launchJava('rocketmq', [...OPENS, `-Duser.home=${home}`, `org.apache.rocketmq.${main}`, ...args], {
      env: { ROCKETMQ_HOME: home },
    });
  const admin = async (...args) => {
    const command = java('tools.command.MQAdminStartup', ...args, '-n', nameServer);
    await command.exited;
    if (!/success/.test(command.output)) throw new Error(command.output);
  };

  const names = java(
    'namesrv.NamesrvStartup',
    '-c',
    write('names.conf', `listenPort=${namePort}\nbindAddress=127.0.0.1\n`),
  );
  const brokerFile = write(
    'broker.conf',
    `brokerName=test
brokerIP1=127.0.0.1
brokerIP2=127.0.0.1
bindAddress=127.0.0.1
listenPort=${brokerPort}
haListenPort=${haPort}
namesrvAddr=${nameServer}
flushDiskType=SYNC_FLUSH
mappedFileSizeCommitLog=67108864
diskMaxUsedSpaceRatio=95
`,
  );
  const tls = await makeCertificates();
  const proxy = {
    tlsTestModeEnable: false,
    tlsKeyPath: tls.key,
    tlsCertPath: tls.cert,
    rocketMQClusterName: 'DefaultCluster',
    namesrvAddr: nameServer,
    grpcServerPort: grpcPort,
    remotingListenPort: remotingPort,
    useEndpointPortFromRequest: true,
  };
  write('rmq-proxy.json', JSON.stringify(proxy));
  await names.ready(() => accepts(namePort), 60_000);

  const server = {
    url: `rocketmq://127.0.0.1:${grpcPort}`,
    tlsUrl: `rocketmq://127.0.0.1:${grpcPort}?ssl-mode=VERIFY_IDENTITY`,
    tlsEnv: { NODE_EXTRA_CA_CERTS: tls.ca },
  };
  server.start = async () => {
    server.process = java('proxy.ProxyStartup', '-pm', 'local', '-bc', brokerFile, '-n', nameServer);
    await server.process.ready(() => /startup successfully/.test(server.process.output), 120_000);
    return server;
  };
  server.restart = () => server.process.stop().then(server.start);
  server.stop = () => Promise.all([server.process.stop(), names.stop()]);
  server.createTopic = (topic) =>
    admin('updateTopic', '-c', 'DefaultCluster', '-t', topic, '-r', '1', '-w', '1', '-a', '+message.type=NORMAL');
  // RocketMQ creates no topic by itself, so its operator must bring a deleted one back.
  server.deleteTopic = (topic) =>
    admin('deleteTopic', '-c', 'DefaultCluster', '-t', topic).then(() => server.createTopic(topic));
  await server.start();
  // A broker whose first registration with the name server timed out tries again after 30 seconds.
  const topics = ['flashgate-orders', 'flashgate-events'];
  await until('the RocketMQ topics', () => Promise.all(topics.map(server.createTopic)), 120_000);
  return server;
}
