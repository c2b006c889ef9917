import { startEmbedded } from '../test/support/deployment.js';
import { inSeconds, item } from '../test/support/driver.js';
import { inParallel } from '../test/support/flashgate.js';
import { startSmtpServer, withAddress } from '../test/support/mail.js';
import { until } from '../test/support/processes.js';
import { BENCH_ENV } from './rush.js';

const ENTRANTS = 100_000;
const UNITS = 500;

export async function raffle() {
  const smtp = await startSmtpServer();
  const flashgate = await startEmbedded({ ...BENCH_ENV, ...smtp.env }, { guards: 'default' });
  const items = Array.from({ length: 8 }, (_item, size) => item({ sku: `size-${size}`, stock: size < 4 ? 63 : 62 }));
  const sale = await flashgate.createSale({
    entry: 'raffle',
    challenge: 'suspicious',
    opensAt: inSeconds(3000),
    items,
  });
  await inParallel(ENTRANTS, 200, (index) => {
    const headers = { 'x-forwarded-for': `10.${index >> 16}.${(index >> 8) & 255}.${index & 255}` };
    return sale.choose('', [{ sku: `size-${index % 8}` }], { ...withAddress(`buyer-${index}`), headers });
  });
  const { waiting } = (await sale.status()).room;

  const from = performance.now();
  const seconds = () => ((performance.now() - from) / 1000).toFixed(1);
  await sale.save({ opensAt: inSeconds(0) });
  const live = async () => (await flashgate.admin('GET', `/sales/${sale.id}/live`)).body.items;
  await until('the holds', async () => (await live()).reduce((sum, { held }) => sum + held, 0) === UNITS, 120_000);
  console.log(`\nA raffle of ${waiting} entrants had its ${UNITS} holds ${seconds()} s after the draw.`);

  // Closing it at once sets the losers' mail against the winners', which is still waiting.
  await sale.save({ opensAt: inSeconds(-2), closesAt: inSeconds(0) });
  const subjects = () => smtp.mails.map(({ subject }) => subject.split(':')[0]);
  await until('the wins', () => subjects().filter((subject) => subject === 'It is yours').length === UNITS, 120_000);
  const winnersTold = seconds();
  await until('a loss', () => subjects().includes('Not this time'), 600_000);
  const early = subjects()
    .slice(0, subjects().lastIndexOf('It is yours'))
    .filter((subject) => subject === 'Not this time');
  console.log(
    `Every winner's mail was handed over after ${winnersTold} s, and ${early.length} losers' before the last of them.`,
  );
  await Promise.all([flashgate.stop(), smtp.stop()]);
}
