// Neither Aliyun nor Twilio can be run in a test. These stand-ins are written from their SDKs and their published errors.

import { createHmac } from 'node:crypto';
import { text } from 'node:stream/consumers';
import { useServer } from './loopback.js';
import { until } from './processes.js';

const [USER, SECRET] = [`AC${'1'.repeat(32)}`, 'the-secret'];
const TEMPLATES = { SMS_1: '验证码 #code', SMS_2: '抢到了 #sale #time', SMS_3: '提醒 #sale #time' };
const encode = (value) =>
  encodeURIComponent(value).replace(/[!'()*]/g, (mark) => `%${mark.charCodeAt(0).toString(16).toUpperCase()}`);

function aliyun(_request, { Signature, ...fields }, fault) {
  const sorted = Object.keys(fields)
    .sort()
    .map((name) => `${encode(name)}=${encode(fields[name])}`);
  const signature = createHmac('sha1', `${SECRET}&`)
    .update(`POST&%2F&${encode(sorted.join('&'))}`)
    .digest('base64');
  if (Signature !== signature || fields.Action !== 'SendSms')
    return { status: 400, json: { Code: 'SignatureDoesNotMatch', Message: 'No.' } };
  const values = JSON.parse(fields.TemplateParam);
  const body = TEMPLATES[fields.TemplateCode].replace(/#(\w+)/g, (_mark, name) => values[name]);
  const Code =
    fault ??
    Object.entries({
      'isv.MOBILE_NUMBER_ILLEGAL': !/^\d+$/.test(fields.PhoneNumbers),
      'isv.SMS_SIGNATURE_ILLEGAL': fields.SignName !== '北店',
      'isv.TEMPLATE_MISSING_PARAMETERS': body.includes('undefined'),
      'isv.PARAM_LENGTH_LIMIT': values.code?.length > 6 || Object.values(values).some((value) => value.length > 35),
      'isv.PARAM_NOT_SUPPORT_URL': body.includes('://'),
    }).find(([, applies]) => applies)?.[0];
  return Code
    ? { json: { Code, Message: Code } }
    : { json: { Code: 'OK', BizId: '1^0' }, sent: { to: `+86${fields.PhoneNumbers}`, body } };
}

function twilio({ url, headers }, { To, From, Body }, fault) {
  const isOurs =
    url === `/2010-04-01/Accounts/${USER}/Messages.json` &&
    headers.authorization === `Basic ${btoa(`${USER}:${SECRET}`)}`;
  if (!isOurs) return { status: 401, json: { code: 20_003, message: 'Authenticate' } };
  if (fault || From !== '+15005550006' || !Body)
    return { status: fault === 'away' ? 503 : 400, json: { code: 21_211, message: 'Invalid' } };
  return { status: 201, json: { sid: 'SM1' }, sent: { to: To, body: Body } };
}

/** While its `fault` is set, the provider answers with that. */
export async function useTexts(provider) {
  const standIn = { sent: [], fault: undefined };
  const { url } = await useServer(async (request, response) => {
    const fields = Object.fromEntries(new URLSearchParams(await text(request)));
    const { status = 200, json, sent } = { aliyun, twilio }[provider](request, fields, standIn.fault);
    if (sent) standIn.sent.push(sent);
    response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(json));
  });
  const query = provider === 'aliyun' ? 'sign=北店&code=SMS_1&win=SMS_2&reminder=SMS_3' : 'from=+15005550006';
  const next = async (phone, pattern) =>
    (await until(`a text for ${phone}`, () => standIn.sent.find(({ to, body }) => to === phone && pattern.test(body))))
      .body;
  return Object.assign(standIn, {
    env: { FLASHGATE_SMS_URL: `${url.replace('http://', `${provider}://${USER}:${SECRET}@`)}?${query}` },
    next,
    codeFor: async (phone) => /\d{6}/.exec(await next(phone, /\b\d{6}\b/))[0],
  });
}
