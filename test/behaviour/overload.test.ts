import { on } from 'node:events';
import { connect } from 'node:net';
import { expect, test } from 'vitest';
import { driver, item, outcome } from '../support/driver.js';
import { tokenOf } from '../support/flashgate.js';
import { useFlashgate } from '../support/profile.js';

const [CONNECTIONS, AT_ONCE, MOST_PURCHASES] = [100, 50, 400_000];
const ACCEPTED = process.env.TEST_PROFILE === 'embedded' ? '"held"' : '"queued"';
/** An order's lines have braces too, which come after a total. */
const END_OF_ANSWER = /(?<!"total":"[\d.]+")\}/;
const flashgate = await useFlashgate({ FLASHGATE_MAX_LAG_MS: 1 });
const [crowded] = flashgate.apis;
const { pay } = driver([crowded.url]);

function gistOf(answer) {
  if (answer.includes(ACCEPTED)) return ACCEPTED;
  return answer.includes('"overloaded"') ? /retry-after: \d+/.exec(answer)[0] : answer;
}

test('a process that sheds a crowd takes a payment meanwhile, and stores exactly what it accepted', async () => {
  const sale = await flashgate.createSale({ items: [item({ stock: MOST_PURCHASES + 1, limitPerBuyer: 100 })] });
  const order = await sale.win('ann');
  const answers = [];
  let [sent, shed, paying, payment] = [0, 0, undefined, undefined];

  function nextPurchases() {
    const start = `POST ${sale.path}/items/phone/orders HTTP/1.1\r\nHost: x\r\nAuthorization: Bearer ${tokenOf(`buyer-${sent}`)}`;
    return Array.from({ length: AT_ONCE }, () => `${start}\r\nIdempotency-Key: ${sent++}\r\n\r\n`).join('');
  }
  async function pressUntilPaid() {
    const socket = connect(crowded.port, '127.0.0.1');
    const chunks = on(socket, 'data');
    while (!payment && sent < MOST_PURCHASES) {
      socket.write(nextPurchases());
      let text = '';
      while (text.split(END_OF_ANSWER).length <= AT_ONCE) text += (await chunks.next()).value;
      answers.push(...text.split(END_OF_ANSWER, AT_ONCE).map(gistOf));
      shed += text.split('"overloaded"').length - 1;
      if (shed >= 500) paying ??= pay(order).then((answer) => (payment = answer));
    }
    socket.destroy();
  }
  await Promise.all(Array.from({ length: CONNECTIONS }, pressUntilPaid));

  expect(new Set(answers)).toEqual(new Set([ACCEPTED, ...[1, 2, 3, 4, 5].map((seconds) => `retry-after: ${seconds}`)]));
  expect(outcome(await paying)).toBe('paid');
  expect(await sale.counts()).toMatchObject([
    { sold: 1, held: answers.filter((answer) => answer === ACCEPTED).length },
  ]);
});
