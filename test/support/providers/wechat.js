import { createCipheriv, randomBytes } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { tempFolder } from '../processes.js';
import { rsaKeys, startStandIn, whenRead } from './stand-in.js';

const [MERCHANT_ID, APP_ID, PUBLIC_KEY_ID] = ['1900000001', 'wx0000000000000001', 'PUB_KEY_ID_0001'];
const [API_KEY, APP_SECRET] = ['k'.repeat(32), 's'.repeat(32)];
const STATES = { open: 'NOTPAY', paid: 'SUCCESS', closed: 'CLOSED' };

const transactionOf = ({ id, state, cents }) => ({
  mchid: MERCHANT_ID,
  out_trade_no: id,
  transaction_id: `4200${id}`,
  trade_state: STATES[state],
  amount: { total: cents, currency: 'CNY' },
});

const REFUND_STATES = { pending: 'PROCESSING', succeeded: 'SUCCESS', failed: 'CLOSED' };
const refundOf = ({ id, ourId, cents, state }, field = 'status') => ({
  refund_id: `5030${id}`,
  out_refund_no: ourId ?? `site${id}`,
  [field]: REFUND_STATES[state],
  amount: { refund: cents },
});

export async function startWeChat() {
  const [merchant, wechat] = [rsaKeys(), rsaKeys()];

  function signed(call, value, { status = 200, keys = wechat } = {}) {
    const [body, time, nonce] = [
      value ? JSON.stringify(value) : '',
      Math.floor(Date.now() / 1000),
      randomBytes(8).toString('hex'),
    ];
    const signature = keys.sign(`${time}\n${nonce}\n${body}\n`);
    const headers = {
      'wechatpay-timestamp': time,
      'wechatpay-nonce': nonce,
      'wechatpay-serial': PUBLIC_KEY_ID,
      'wechatpay-signature': signature,
    };
    return { call, status, body, headers: { ...headers, 'content-type': 'application/json' } };
  }
  const failure = (status, code) => signed('failure', { code, message: code }, { status });

  function logIn({ pathname, searchParams: query }) {
    if (pathname === '/connect/oauth2/authorize') {
      if ([...query.keys()].join() !== 'appid,redirect_uri,response_type,scope,state') return { status: 400 };
      const back = query.get('redirect_uri');
      return {
        status: 302,
        headers: { location: `${back}${back.includes('?') ? '&' : '?'}code=one-time&state=${query.get('state')}#` },
      };
    }
    const isValid = query.get('secret') === APP_SECRET && query.get('code') === 'one-time';
    return { body: JSON.stringify(isValid ? { openid: 'the-payer' } : { errcode: 40_029 }) };
  }

  function prepay(way, order, standIn) {
    const isComplete = {
      native: true,
      h5: order.scene_info?.payer_client_ip && order.scene_info.h5_info.type,
      jsapi: order.payer?.openid === 'the-payer',
    }[way];
    const isValid =
      /^[\w|*-]{6,32}$/.test(order.out_trade_no) &&
      Buffer.byteLength(order.description) <= 127 &&
      !/[\u{10000}-\u{10ffff}]/u.test(order.description) &&
      Date.parse(order.time_expire) > Date.now() + 60_000;
    if (!isComplete || !isValid || order.appid !== APP_ID) return failure(400, 'PARAM_ERROR');
    const payment = standIn.add(order.out_trade_no, {
      cents: order.amount.total,
      notifyUrl: order.notify_url,
      way,
      order,
    });
    if (JSON.stringify(payment.order) !== JSON.stringify(order)) return failure(403, 'OUT_TRADE_NO_USED');
    const ways = {
      native: { code_url: `weixin://wxpay/bizpayurl?pr=${payment.id}` },
      h5: { h5_url: standIn.pageOf(payment) },
      jsapi: { prepay_id: payment.id },
    };
    return signed('start', ways[way]);
  }

  function answer({ method, url, headers, body }, standIn) {
    if (!url.pathname.startsWith('/v3/')) return logIn(url);
    const { timestamp, nonce_str, signature } = Object.fromEntries(
      [...headers.authorization.matchAll(/(\w+)="(.*?)"/g)].map((match) => match.slice(1)),
    );
    if (!merchant.verifies(`${method}\n${url.pathname}${url.search}\n${timestamp}\n${nonce_str}\n${body}\n`, signature))
      return failure(401, 'SIGN_ERROR');
    const request = JSON.parse(body || '{}');
    const [, way] = /^\/v3\/pay\/transactions\/(native|h5|jsapi)$/.exec(url.pathname) ?? [];
    if (way) return prepay(way, request, standIn);
    const payment = standIn.payments.get(request.out_trade_no ?? /fg[\da-f]+/.exec(url.pathname)?.[0]);
    if (!payment) return failure(404, 'ORDER_NOT_EXIST');
    const isRefund = url.pathname.startsWith('/v3/refund/domestic/refunds');
    const number = request.out_refund_no ?? url.pathname.split('/').at(-1);
    const earlier = payment.refunds.find(({ ourId }) => ourId === number);
    if (method === 'GET' && !isRefund) return signed('ask', transactionOf(payment));
    if (method === 'GET')
      return earlier ? signed('ask', refundOf(whenRead(earlier))) : failure(404, 'RESOURCE_NOT_EXISTS');
    if (!isRefund) {
      if (payment.state === 'paid') return failure(400, 'ORDERPAID');
      payment.state = 'closed';
      return signed('close', undefined, { status: 204 });
    }
    if (standIn.refusesRefunds) return failure(403, 'NOT_ENOUGH');
    const refund = earlier ?? standIn.refund(payment, request.amount.refund, { ourId: number, state: 'pending' });
    return refund ? signed('refund', refundOf(refund)) : failure(400, 'INVALID_REQUEST');
  }

  function notificationOf(payment, { isForged, refund }) {
    const told = { ...transactionOf(payment), ...(refund && refundOf(refund, 'refund_status')) };
    const nonce = randomBytes(6).toString('hex');
    const cipher = createCipheriv('aes-256-gcm', API_KEY, nonce).setAAD(Buffer.from('transaction'));
    const ciphertext = Buffer.concat([
      cipher.update(JSON.stringify(told)),
      cipher.final(),
      cipher.getAuthTag(),
    ]).toString('base64');
    const event = {
      event_type: refund ? `REFUND.${told.refund_status}` : 'TRANSACTION.SUCCESS',
      resource: { algorithm: 'AEAD_AES_256_GCM', ciphertext, nonce, associated_data: 'transaction' },
    };
    return signed('notify', event, { keys: isForged ? merchant : wechat });
  }

  const keyFile = join(tempFolder('wechat'), 'apiclient_key.pem');
  writeFileSync(keyFile, merchant.privateKey.export({ type: 'pkcs8', format: 'pem' }));
  const envFor = (url) => ({
    FLASHGATE_WECHAT_MERCHANT_ID: MERCHANT_ID,
    FLASHGATE_WECHAT_APP_ID: APP_ID,
    FLASHGATE_WECHAT_APP_SECRET: APP_SECRET,
    FLASHGATE_WECHAT_SERIAL: 'A1'.repeat(20),
    FLASHGATE_WECHAT_PRIVATE_KEY: keyFile,
    FLASHGATE_WECHAT_API_KEY: API_KEY,
    FLASHGATE_WECHAT_PUBLIC_KEY_ID: PUBLIC_KEY_ID,
    FLASHGATE_WECHAT_PUBLIC_KEY: wechat.publicKey.export({ type: 'spki', format: 'pem' }),
    FLASHGATE_WECHAT_URL: url,
  });
  const wrongKey = () => ({ FLASHGATE_WECHAT_PRIVATE_KEY: wechat.privateKey.export({ type: 'pkcs8', format: 'pem' }) });
  return Object.assign(await startStandIn({ answer, notificationOf, envFor, wrongKey }), { merchant });
}
