import { chmodSync } from 'node:fs';
import { join } from 'node:path';
import { mustRun, tempFolder } from './processes.js';

/** A new CA, and a certificate from it for the given names. */
export async function makeCertificates(names = 'DNS:localhost,IP:127.0.0.1') {
  const folder = tempFolder('tls');
  const [ca, caKey, cert, key] = ['ca.pem', 'ca.key', 'cert.pem', 'cert.key'].map((name) => join(folder, name));
  const create = (...args) =>
    mustRun('openssl', ['req', '-x509', '-newkey', 'rsa:2048', '-nodes', '-days', '2', ...args], {
      install: 'apt-get install openssl',
    });
  await create('-subj', '/CN=Test CA', '-keyout', caKey, '-out', ca);
  const extensions = ['-addext', `subjectAltName=${names}`, '-addext', 'basicConstraints=CA:FALSE'];
  await create('-subj', '/CN=Test server', '-CA', ca, '-CAkey', caKey, '-keyout', key, '-out', cert, ...extensions);
  // Some servers drop their privileges before they read these.
  chmodSync(folder, 0o755);
  return { ca, cert, key };
}

/** Makes MariaDB or MySQL offer TLS. */
export const serverFlags = ({ ca, cert, key }) => [`--ssl-ca=${ca}`, `--ssl-cert=${cert}`, `--ssl-key=${key}`];
