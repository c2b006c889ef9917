import { randomBytes } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { http, jwt } from './flashgate.js';
import { launchJava } from './jvm.js';
import { freePort, tempFolder } from './processes.js';
import { makeCertificates } from './tls.js';

const OPENS = ['java.io', 'java.lang', 'java.nio', 'java.util.zip', 'sun.nio.ch', 'sun.net', 'jdk.internal.misc'].map(
  (name) => `--add-opens=java.base/${name}=ALL-UNNAMED`,
);

/** A standalone Pulsar that asks for a token, with its WebSocket service in plain text and over TLS. */
export async function startPulsar() {
  const [port, tlsPort, brokerPort, bookiePort] = await Promise.all(Array.from({ length: 4 }, freePort));
  const [folder, tls, secret] = [tempFolder('pulsar'), await makeCertificates(), randomBytes(32)];
  const token = jwt({ sub: 'test' }, secret);
  const file = join(folder, 'standalone.conf');
  writeFileSync(
    file,
    `clusterName=standalone
bindAddress=127.0.0.1
advertisedAddress=127.0.0.1
brokerServicePort=${brokerPort}
webServicePort=${port}
webServicePortTls=${tlsPort}
tlsCertificateFilePath=${tls.cert}
tlsKeyFilePath=${tls.key}
webSocketServiceEnabled=true
authenticationEnabled=true
authenticationProviders=org.apache.pulsar.broker.authentication.AuthenticationProviderToken
tokenSecretKey=data:;base64,${secret.toString('base64')}
brokerClientAuthenticationPlugin=org.apache.pulsar.client.impl.auth.AuthenticationToken
brokerClientAuthenticationParameters=token:${token}
managedLedgerDefaultEnsembleSize=1
managedLedgerDefaultWriteQuorum=1
managedLedgerDefaultAckQuorum=1
loadBalancerEnabled=false
allowLoopback=true
diskUsageThreshold=0.99
diskUsageWarnThreshold=0.99
`,
  );
  const admin = (method, path) => http(method, `http://127.0.0.1:${port}/admin/v2/${path}`, { bearer: token });
  const server = {
    url: `pulsar://token:${token}@127.0.0.1:${port}`,
    tlsUrl: `pulsar://token:${token}@127.0.0.1:${tlsPort}/public/default?ssl-ca=${tls.ca}`,
  };
  server.start = async () => {
    const places = ['--metadata-dir', join(folder, 'metadata'), '--bookkeeper-dir', join(folder, 'bookkeeper')];
    const flags = ['--config', file, '-nfw', '-nss', '--bookkeeper-port', String(bookiePort), ...places];
    server.process = launchJava('pulsar', [...OPENS, 'org.apache.pulsar.PulsarStandaloneStarter', ...flags]);
    await server.process.ready(
      async () => (await admin('GET', 'namespaces/public')).text.includes('public/default'),
      150_000,
    );
    return server;
  };
  server.stop = () => server.process.stop();
  server.restart = () => server.stop().then(server.start);
  server.deleteTopic = async (topic) => {
    const { status, text } = await admin('DELETE', `persistent/public/default/${topic}?force=true`);
    if (status !== 204) throw new Error(text);
  };
  return server.start();
}
