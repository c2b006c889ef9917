import { mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'csv-parse/sync';
import { launchJava } from '../test/support/jvm.js';
import { cached, mustRun, tempFolder } from '../test/support/processes.js';
import { start } from './embedded.js';
import { onFresh, openSale, unitsHeld } from './rush.js';
import { benchFile } from './wrk.js';

const jarOf = (part) =>
  readFileSync(cached('jmeter.classpath'), 'utf8')
    .split(':')
    .find((jar) => jar.includes(`ApacheJMeter_${part}`));

/** The folders of an installed JMeter, with the settings that its config jar carries. */
async function jmeterHome() {
  const home = tempFolder('jmeter');
  await mustRun('jar', ['xf', jarOf('config'), 'bin'], { cwd: home });
  for (const folder of ['lib/ext', 'lib/junit']) mkdirSync(join(home, folder), { recursive: true });
  return home;
}

/** Runs rush.jmx: its 100 buyers on 20 units. */
export const jmeter = onFresh(start, async (flashgate) => {
  const { sale, target } = await openSale(flashgate, { stock: 20, accounts: true });
  const home = await jmeterHome();
  const results = join(home, 'results.csv');
  const functions = jarOf('functions');
  const properties = [
    `-Jport=${new URL(target.url).port}`,
    `-Jsale=${sale.id}`,
    '-Jsku=item-0',
    `-Jsearch_paths=${functions}`,
  ];
  const plan = ['-n', '-t', benchFile('rush.jmx'), '-l', results, ...properties];
  const run = launchJava('jmeter', [`-Djmeter.home=${home}`, 'org.apache.jmeter.NewDriver', ...plan]);
  if ((await run.exited) !== 0) throw new Error(run.output);
  const samples = parse(readFileSync(results), { columns: true });
  const failed = samples.filter(({ success }) => success !== 'true').length;
  console.log(`\nJMeter: ${samples.length} samples, ${failed} failed, ${await unitsHeld(sale)} of 20 units held.`);
});
