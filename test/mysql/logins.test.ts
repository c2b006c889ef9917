import { expect, onTestFinished, test } from 'vitest';
import { startEmbedded } from '../support/deployment.js';
import { outcome } from '../support/driver.js';
import { cli } from '../support/flashgate.js';
import { until } from '../support/processes.js';
import { use } from '../support/profile.js';
import { startSql } from '../support/sql.js';
import { makeCertificates, serverFlags } from '../support/tls.js';

const [tls, forAnotherHost] = await Promise.all([makeCertificates(), makeCertificates('DNS:other.example')]);
const [mysql, misnamed, plain] = await Promise.all([
  use(startSql('mysql', serverFlags(tls))),
  use(startSql('mariadb', serverFlags(forAnotherHost))),
  use(startSql('mariadb')),
]);

test.each(['', '?ssl-mode=DISABLED'])(
  'an account with a password works before and after MySQL restarts (%s)',
  async (parameters) => {
    const flashgate = await startEmbedded({ FLASHGATE_DATABASE_URL: (await mysql.newDatabase()) + parameters });
    onTestFinished(flashgate.stop);
    const sale = await flashgate.createSale();
    await sale.win('ann');
    await mysql.stop();
    await mysql.start();
    await until('Bob to win', async () => outcome(await sale.buy('bob', { key: 'key' })) === 'held');
    expect(await sale.counts()).toMatchObject([{ held: 2 }]);
  },
);

/** The account may log in only over TLS wherever the server has it, so a success proves that TLS was used. */
async function migrateOn(server, parameters) {
  const url = await server.newDatabase();
  if (server !== plain) await server.query(`ALTER USER ${new URL(url).username}@localhost REQUIRE SSL`);
  return (await cli(['migrate'], { FLASHGATE_DATABASE_URL: `${url}?${parameters}` })).output;
}

const WORKS = /The database is at format/;
test.each([
  ['TLS is used where it is offered', mysql, '', WORKS],
  ['REQUIRED checks no certificate', misnamed, 'ssl-mode=REQUIRED', WORKS],
  ['REQUIRED never falls back to plain text', plain, 'ssl-mode=REQUIRED', /does not support secure/],
  ['VERIFY_CA checks no name', misnamed, `ssl-mode=verify_ca&ssl-ca=${forAnotherHost.ca}`, WORKS],
  ['a CA file alone means VERIFY_CA', mysql, `ssl-ca=${forAnotherHost.ca}`, /certificate/],
  ['VERIFY_IDENTITY takes the right name', mysql, `ssl-mode=VERIFY_IDENTITY&ssl-ca=${tls.ca}`, WORKS],
  ['VERIFY_IDENTITY refuses another', misnamed, `ssl-mode=VERIFY_IDENTITY&ssl-ca=${forAnotherHost.ca}`, /altnames/],
  ['an unknown parameter is refused', mysql, 'ssl=true', /unknown parameter "ssl".*ssl-mode/],
  ['a missing CA file is refused', mysql, 'ssl-ca=/nowhere.pem', /ssl-ca that cannot be read/],
])('%s', async (_name, server, parameters, output) => {
  expect(await migrateOn(server, parameters)).toMatch(output);
});
