import { cpus } from 'node:os';
import { idle, parcels } from './back-office.js';
import { brokers } from './brokers.js';
import { cluster, postgres } from './cluster.js';
import { compare } from './compare.js';
import { burst, soak } from './crowds.js';
import { edge } from './edge.js';
import { embedded, million } from './embedded.js';
import { minute, sales } from './endurance.js';
import { jmeter } from './jmeter.js';
import { longNight, night } from './night.js';
import { overload } from './overload.js';
import { payments } from './payments.js';
import { raffle } from './raffle.js';
import { reads } from './reads.js';
import { room } from './room.js';
import { siteCheck, siteQueue } from './sites.js';
import { woocommerce } from './woocommerce.js';
import { SECONDS } from './wrk.js';

const PARTS = {
  night,
  'long-night': longNight,
  embedded,
  million,
  minute,
  sales,
  reads,
  overload,
  burst,
  soak,
  cluster,
  postgres,
  room,
  raffle,
  payments,
  woocommerce,
  parcels,
  idle,
  'site-queue': siteQueue,
  'site-check': siteCheck,
  brokers,
  edge,
  jmeter,
};
const DEFAULT_PARTS = process.env.BENCH_AGAINST ? [] : ['embedded', 'million'];

const asked = process.argv.slice(2);
const names = asked[0] === 'all' ? Object.keys(PARTS) : asked.length > 0 ? asked : DEFAULT_PARTS;
if (names.some((name) => !PARTS[name])) {
  console.error(`Usage: npm run bench -- [all | ${Object.keys(PARTS).join(' ')}]`);
  process.exit(2);
}
console.log(`${cpus().length} cores of ${cpus()[0].model}, Node ${process.version}, wrk -t1 -c256 -d${SECONDS}s`);
process.on('SIGINT', () => process.exit(130));
for (const name of names) await PARTS[name]();
if (process.env.BENCH_AGAINST) await compare();
process.exit(0);
