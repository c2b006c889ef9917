import { expect, test } from 'vitest';
import { loadTexter } from '../../src/messages/texts/load.ts';
import { useTexts } from '../support/texts.js';

const texts = await useTexts('twilio');
const url = texts.env.FLASHGATE_SMS_URL;
const send = async (from) =>
  (await (await loadTexter(from)).send({ to: '+447911123456', short: { text: 'A & B' } })).outcome;

test("a fault of one message is told from the provider's or the account's", async () => {
  const outcomes = [await send(url), await send(url.replace('the-secret', 'wrong'))];
  for (texts.fault of ['bad number', 'away']) outcomes.push(await send(url));
  expect([outcomes, texts.sent]).toEqual([
    ['sent', 'away', 'refused', 'away'],
    [{ to: '+447911123456', body: 'A & B' }],
  ]);
});

test.each([url.replace(/\?.*/, ''), url.replace('twilio', 'nexmo'), `${url}&form=1`])(
  'a wrong URL is refused without its secret: %#',
  async (wrong) => {
    await expect(loadTexter(wrong)).rejects.toThrow(/^FLASHGATE_SMS_URL (?!.*the-secret)/);
  },
);
