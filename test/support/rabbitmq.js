import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { connect } from 'amqplib';
import { accepts, freePort, launch, tempFolder } from './processes.js';
import { makeCertificates } from './tls.js';

const install = 'apt-get install rabbitmq-server';

/** Debian's RabbitMQ with a port mapper of its own, so that nothing outlives it. */
export async function startRabbitMq() {
  const [port, mapperPort, peerPort, folder] = [
    await freePort(),
    await freePort(),
    await freePort(),
    tempFolder('rabbitmq'),
  ];
  const [tlsPort, tls] = [await freePort(), await makeCertificates()];
  const inFolder = (name) => join(folder, name);
  writeFileSync(
    inFolder('rabbitmq.conf'),
    `listeners.tcp.default = 127.0.0.1:${port}\ndistribution.listener.interface = 127.0.0.1
listeners.ssl.default = 127.0.0.1:${tlsPort}
ssl_options.cacertfile = ${tls.ca}
ssl_options.certfile = ${tls.cert}
ssl_options.keyfile = ${tls.key}
default_user = test
default_pass = p@ss
`,
  );
  writeFileSync(inFolder('plugins'), '[].');
  const env = {
    PATH: process.env.PATH,
    HOME: folder,
    LANG: 'C.UTF-8',
    ERL_EPMD_PORT: mapperPort,
    ERL_EPMD_ADDRESS: '127.0.0.1',
    RABBITMQ_NODENAME: `test${port}@localhost`,
    RABBITMQ_DIST_PORT: peerPort,
    RABBITMQ_CONFIG_FILE: inFolder('rabbitmq.conf'),
    RABBITMQ_ENABLED_PLUGINS_FILE: inFolder('plugins'),
    RABBITMQ_MNESIA_BASE: inFolder('data'),
    RABBITMQ_LOG_BASE: inFolder('log'),
    // With this the script becomes the server, instead of leaving it running when killed.
    RUNNING_UNDER_SYSTEMD: 'true',
  };
  const mapper = await launch('epmd', [], { env, install }).ready(() => accepts(mapperPort));
  const server = {
    url: `amqp://test:p%40ss@127.0.0.1:${port}`,
    tlsUrl: `amqps://test:p%40ss@localhost:${tlsPort}?ssl-ca=${tls.ca}`,
  };
  server.start = async () => {
    server.process = launch('/usr/lib/rabbitmq/bin/rabbitmq-server', [], { env, install });
    await server.process.ready(async () => (await connect(server.url)).close().then(() => true), 90_000);
    return server;
  };
  async function onChannel(work) {
    const connection = await connect(server.url);
    await work(await connection.createChannel());
    await connection.close();
  }
  server.deleteTopic = (queue) => onChannel((channel) => channel.deleteQueue(queue));
  server.declareQueue = (queue, options) =>
    onChannel((channel) => channel.assertQueue(queue, { durable: true, arguments: options }));
  server.restart = () => server.process.stop().then(server.start);
  server.stop = () => server.process.stop().then(() => mapper.stop());
  return server.start();
}
