import * as request from './requests.js';
import { OPEN_FOR_MS, OPENS_AFTER_MS } from './sales.js';

const BUYERS = 14;
const DOMAINS = ['gmail.com', 'mail.test', 'mail.test', 'mail.test', 'mail.test', 'busy.test', 'gone.test'];

/** Gives one of the spellings of a person's address. All reach the same inbox. */
export function spellingOf({ name, domain }, chance) {
  const dotted = domain === 'gmail.com' ? `${name.slice(0, 2)}.${name.slice(2)}` : name;
  return `${chance.pick([name, name, dotted, name.toUpperCase(), `${name}+${chance.upTo(9)}`])}@${domain}`;
}

/** No person's name is part of any other text of the night, so a search for it finds only what is kept of them. */
export function peopleOfTheNight(world) {
  return Array.from({ length: BUYERS }, (_person, index) => {
    const chance = world.chanceOf(`person ${index}`);
    return { name: `person${index}name`, domain: chance.pick(DOMAINS), network: `198.51.100.${index}`, chance };
  });
}

/** Plays one person's night. They may double-tap, change their mind, pay late, pay twice or never come back. */
export async function playBuyer(night, person) {
  const { world } = night;
  const { chance } = person;
  await world.sleep(chance.upTo(OPENS_AFTER_MS / 2));
  await signIn(night, person);
  if (chance.happens(0.3)) await world.insist(request.remind(person, 'shop'));
  const parts = [
    chance.happens(0.6) && buyFirstCome(night, person, 'shop'),
    chance.happens(0.6) && buyFirstCome(night, person, 'own'),
    chance.happens(0.75) && enterRaffle(night, person),
  ];
  await Promise.all(parts);
  person.hasLeft = true;
}

async function signIn({ world, mailServer }, person) {
  const { chance, name } = person;
  const email = spellingOf(person, chance);
  if (chance.happens(0.4)) {
    await world.insist(request.askForCode(person, 'shop', email));
    const isCode = ({ to, subject }) =>
      to.toLowerCase().replace('.', '').startsWith(name) && /sign-in code/.test(subject);
    const mail = await world.until(() => mailServer.taken.find(isCode), 30_000);
    const session = mail && (await world.ask(request.logInWithCode(person, 'shop', email, mail.subject.slice(0, 8))));
    world.check(session?.code !== 'unauthenticated', 'A code that was sent signs its owner in.', name);
    Object.assign(person, { token: session?.token, buyer: session?.buyer });
  }
  if (!person.token) Object.assign(person, { token: request.shopTokenOf(`${name}-id`, email), buyer: `${name}-id` });
}

function chooseLines(chance) {
  const mugs = { sku: 'mug', quantity: 1 + chance.upTo(1) };
  return chance.pick([[mugs], [mugs], [{ sku: 'cap', quantity: 1 }], [mugs, { sku: 'cap', quantity: 1 }]]);
}

async function buyFirstCome(night, person, saleId) {
  const { world, checker } = night;
  const { chance } = person;
  await world.sleep(OPENS_AFTER_MS - world.elapsed - 500 + chance.upTo(chance.pick([1500, OPEN_FOR_MS])));
  const paying = [];
  for (let tries = 1 + chance.upTo(3); tries > 0; tries--) {
    const { items, shippingFees } = await world.insist(request.readSale(saleId));
    const [country, shippingFee] = shippingFees
      ? chance.pick([
          ['FR', 4.5],
          ['DE', 2],
        ])
      : [undefined, 0];
    const lines = chooseLines(chance);
    const costOf = ({ sku, quantity }) => quantity * items.find((item) => item.sku === sku).price;
    const expectedTotal = lines.reduce((sum, line) => sum + costOf(line), shippingFee).toFixed(2);
    const purchase = { key: chance.hex(4), lines, expectedTotal, country };
    await world.sleep(chance.upTo(2000));
    const asked = checker.noteAsked(person, saleId, purchase);
    const taps = Array.from({ length: chance.pick([1, 1, 2, 3]) }, () =>
      world.insist(request.buy(person, saleId, purchase)),
    );
    const answers = await Promise.all(taps);
    world.note(
      person.name,
      'buys',
      saleId,
      lines,
      answers.map(({ code, state }) => code ?? state),
    );
    const order = checker.noteAnswered(asked, answers);
    if (order) paying.push(dealWith(night, person, order));
    await world.sleep(chance.upTo(chance.pick([1000, 30_000])));
  }
  await Promise.all(paying);
}

async function enterRaffle(night, person) {
  const { world, checker } = night;
  const { chance } = person;
  if (chance.happens(0.2)) await world.sleep(chance.upTo(OPEN_FOR_MS));
  for (let visits = chance.pick([1, 1, 1, 2, 4]); visits > 0; visits--) {
    const lines = chooseLines(chance);
    checker.noteChosen(person, lines);
    const isLeaving = visits > 1 && chance.happens(0.3);
    const place = await world.insist(
      isLeaving ? request.leave(person, 'raffle') : request.join(person, 'raffle', lines),
    );
    world.note(person.name, isLeaving ? 'leaves' : 'enters', lines, place.code ?? place.state);
    await world.sleep(chance.upTo(20_000));
  }
  const look = async () => (await world.insist(request.ordersOf(person, 'raffle')))[0];
  const order = chance.happens(0.8) && (await world.until(look, OPENS_AFTER_MS + OPEN_FOR_MS - world.elapsed, 20_000));
  if (order) await dealWith(night, person, order);
}

async function dealWith(night, person, order) {
  const { world, provider } = night;
  const { chance } = person;
  const plan = chance.pick(['pay', 'pay', 'pay', 'pay late', 'pay twice', 'cancel', 'forget']);
  const untilTheEndMs = Math.min(60_000, Date.parse(order.expiresAt) - world.now);
  const dither = () =>
    world.sleep(plan === 'pay late' ? untilTheEndMs - 1000 + chance.upTo(15_000) : chance.upTo(8000));
  const tell = async (actor, action) => {
    const answer = await world.insist(request.settle(order, actor, action));
    world.note(person.name, action.kind, order.number, answer.code ?? answer.state);
  };
  night.orders.push(order);
  if (plan === 'forget') return;
  if (plan === 'cancel') return dither().then(() => tell('buyer', { kind: 'cancel' }));

  const starts = [];
  if (order.country) await world.insist(request.giveAddress(order, person.name));
  for (let attempt = plan === 'pay twice' ? 2 : 1; attempt > 0; attempt--) {
    if (order.sale === 'own')
      starts.push(provider.show(await world.ask(request.startPayment(person, order, 'stripe'))));
    else if (chance.happens(0.5)) await tell('shop', { kind: 'claim', buyer: person.buyer, reference: 'cart' });
    await dither();
    if (order.sale !== 'own') await tell('shop', { kind: 'pay', reference: `${order.id} ${attempt}` });
  }
  const debit = [chance.pick(['paid', 'paid', 'closed']), 1 + chance.upTo(90)];
  for (const { url } of starts) if (url) provider.pay(url, chance.pick([{}, {}, {}, {}, { debit }, { cents: 99 }]));
}
