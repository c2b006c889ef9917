import { register } from 'node:module';
import { Command, InvalidArgumentError, Option } from 'commander';
import { CONTROLS } from './controls.js';

function readSeeds(text) {
  const [, first, last = first] = /^(\d{1,9})(?:-(\d{1,9}))?$/.exec(text) ?? [];
  if (!first || Number(last) < Number(first)) throw new InvalidArgumentError('Give a seed, or a range such as 1-1000.');
  return { first: Number(first), last: Number(last) };
}

const NIGHTS = {
  sales: async () => (await import('./night.js')).playNight,
  room: async () => (await import('./room/night.js')).playRoom,
  series: async () => (await import('./series.js')).playSeries,
  site: async () => (await import('./site.js')).playSite,
  woocommerce: async () => (await import('./woocommerce.js')).playShop,
};

const { seeds, only, control, history } = new Command('simulate')
  .description('play nights on a virtual clock; exits 1 if a promise is broken')
  .option('--seeds <range>', 'a seed, or a range of them', readSeeds, { first: 1, last: 20 })
  .addOption(new Option('--only <night>', "play only one of each seed's nights").choices(Object.keys(NIGHTS)))
  .option('--history', 'print everything that happens')
  .addOption(new Option('--control <fault>', 'put this fault into the product').choices(Object.keys(CONTROLS)))
  .parse()
  .opts();

if (control) register('./controls.js', import.meta.url, { data: control });
// The product is imported only now, so that the control is in it.
const plays = {};
for (const night of only ? [only] : Object.keys(NIGHTS)) plays[night] = await NIGHTS[night]();
const { BrokenPromise } = await import('./world.js');

for (let seed = seeds.first; seed <= seeds.last; seed++) {
  let night;
  try {
    const digests = [];
    for (night of Object.keys(plays)) digests.push(await plays[night](seed, history && console.log));
    console.log(`Seed ${seed} kept every promise. History ${digests.join(' ')}.`);
  } catch (error) {
    console.log(`Seed ${seed} failed: ${error instanceof BrokenPromise ? error.message : error.stack}`);
    console.log(
      `See it again with: npm run simulate -- --seeds ${seed} --only ${night} --history${control ? ` --control ${control}` : ''}`,
    );
    process.exit(1);
  }
}
