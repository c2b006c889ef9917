import sdk from 'wechatpay-axios-plugin';
import { loginUrlOf, openIdOf } from '../../accounts/wechat.ts';
import { formatMoney, parseMoney } from '../../contract/money.ts';
import type { PaymentStart } from '../../contract/payments.ts';
import { loginLinkOf } from '../../contract/wechat-login.ts';
import { codeOf, messageOf, SetupError } from '../../platform/errors.ts';
import type { Payment } from '../payment.ts';
import type { Checkout, Pace, Provider, Report, ReversalReport } from '../provider.ts';
import { deadlineInBeijing, failureOfStatus, faultInYuan, findAttempts, PROVIDER_TIMEOUT_MS } from '../provider.ts';
import type { ProviderSettings } from '../settings.ts';

const { Aes, Formatter, Rsa, Wechatpay } = sdk;
const MAX_NOTIFICATION_AGE_SECONDS = 300;
/** A description may have 127 bytes, and no character of more than three. */
const MAX_NAME_LENGTH = 33;
const FOREIGN_REFUND =
  "It has been refunded on WeChat Pay's own site, which does not say how much. Record the amount here.";

/** WeChat Pay allows 150 refunds a second, but only six that it refuses. */
const SHARES: Provider['shares'] = {
  start: { write: 100, read: 0 },
  close: { write: 30, read: 10 },
  refund: { write: 5, read: 5 },
  poll: { write: 0, read: 20 },
};

interface Transaction {
  mchid: string;
  out_trade_no: string;
  trade_state: string;
  transaction_id: string;
  amount: { total: number; currency?: string };
}

export function create(settings: ProviderSettings): Provider {
  const mchid = settings.text('FLASHGATE_WECHAT_MERCHANT_ID', /^\d{8,12}$/, 'the merchant number');
  const appid = settings.text(
    'FLASHGATE_WECHAT_APP_ID',
    /^wx\w{16}$/,
    "the Official Account's AppID, which begins with wx",
  );
  const appSecret = settings.text(
    'FLASHGATE_WECHAT_APP_SECRET',
    /^\w{32}$/,
    "the Official Account's AppSecret of 32 characters",
  );
  const serial = settings.text(
    'FLASHGATE_WECHAT_SERIAL',
    /^[\dA-F]{30,40}$/i,
    "the serial number of the merchant's certificate",
  );
  const privateKey = settings.key('FLASHGATE_WECHAT_PRIVATE_KEY', 'private');
  const apiKey = settings.text('FLASHGATE_WECHAT_API_KEY', /^[!-~]{32}$/, 'the APIv3 key of 32 characters');
  const keyOf = (suffix: string) =>
    [
      settings.text(
        `FLASHGATE_WECHAT_PUBLIC_KEY_ID${suffix}`,
        /^(PUB_KEY_ID_\w+|[\dA-F]{30,40})$/,
        "the id of WeChat Pay's public key",
      ),
      settings.key(`FLASHGATE_WECHAT_PUBLIC_KEY${suffix}`, 'public'),
    ] as const;
  // While a merchant changes keys, WeChat Pay signs with either.
  const [publicKeyId] = keyOf('');
  const publicKeys = new Map([
    keyOf(''),
    ...(settings.has('FLASHGATE_WECHAT_PUBLIC_KEY_ALSO') ? [keyOf('_ALSO')] : []),
  ]);
  const url = settings.url('FLASHGATE_WECHAT_URL');
  settings.requirePublicUrl();
  if (publicKeyId === serial)
    throw new SetupError("FLASHGATE_WECHAT_PUBLIC_KEY_ID must be WeChat Pay's, not the merchant's own.");

  const { client } = new Wechatpay({
    mchid,
    serial,
    privateKey: privateKey.export({ type: 'pkcs8', format: 'pem' }),
    certs: Object.fromEntries(publicKeys),
    timeout: PROVIDER_TIMEOUT_MS,
    headers: { 'Wechatpay-Serial': publicKeyId },
    ...(url && { baseURL: `${url.origin}/` }),
  });

  /** The error of the SDK's HTTP client holds the whole request, so only WeChat Pay's own code and message are passed on. */
  async function call<Answer>(method: 'get' | 'post', path: string, body?: object): Promise<Answer> {
    try {
      return (await client.request<Answer>(`v3/${path}`, method, body, {})).data;
    } catch (error) {
      const { status, data } =
        (error as { response?: { status: number; data?: Record<string, string> } }).response ?? {};
      const { code, message = messageOf(error) } = data ?? {};
      throw Object.assign(new Error(`${code ?? ''} ${message}`.trim()), { code, status });
    }
  }
  const ifUnknown =
    <Answer>(answer: Answer) =>
    (error: unknown) =>
      /^(ORDER|RESOURCE)_?NOT_?EXIST/.test(codeOf(error)) ? answer : Promise.reject(error);
  const query = ({ id }: Payment, pace: Pace) =>
    pace('read').then(() =>
      call<Transaction>('get', `pay/transactions/out-trade-no/${id}?mchid=${mchid}`).catch(ifUnknown(undefined)),
    );

  /** Inside WeChat a payment names its payer. The buyer goes through WeChat's silent log-in first, for a code. */
  async function startInWeChat(
    prepay: object,
    { order, returnUrl, wechatCode: code }: Checkout,
  ): Promise<PaymentStart> {
    const account = { appId: appid, appSecret, url: url?.origin };
    if (!code) return { url: loginLinkOf(loginUrlOf(account), `${returnUrl}?pay=${order.id}`, 'pay') };
    const openid = await openIdOf(account, code);
    const { prepay_id } = await call<{ prepay_id: string }>('post', 'pay/transactions/jsapi', {
      ...prepay,
      payer: { openid },
    });
    const signed = {
      appId: appid,
      timeStamp: String(Formatter.timestamp()),
      nonceStr: Formatter.nonce(),
      package: `prepay_id=${prepay_id}`,
    };
    const paySign = Rsa.sign(Formatter.joinedByLineFeed(...Object.values(signed)), privateKey);
    return { url: returnUrl, jsapi: { ...signed, signType: 'RSA', paySign } };
  }

  return {
    shares: SHARES,
    hasOnePage: false,
    acknowledgement: '',
    faultIn: faultInYuan,
    failureOf: (error) => failureOfStatus((error as { status?: number }).status),

    async start(checkout, pace) {
      const { payment, order, saleName, returnUrl, notifyUrl, buyerAddress } = checkout;
      const prepay = {
        appid,
        mchid,
        out_trade_no: payment.id,
        description:
          `${saleName.replace(/[\u{10000}-\u{10ffff}]/gu, '').slice(0, MAX_NAME_LENGTH)} ${order.number}`.trim(),
        time_expire: `${deadlineInBeijing(payment)}+08:00`,
        notify_url: notifyUrl,
        amount: { total: fenOf(payment), currency: 'CNY' },
      };
      await pace('write');
      if (payment.device === 'wechat') return startInWeChat(prepay, checkout);
      if (payment.device === 'desktop') {
        return {
          url: (await call<{ code_url: string }>('post', 'pay/transactions/native', prepay)).code_url,
          isQrCode: true,
        };
      }
      const scene_info = { payer_client_ip: buyerAddress, h5_info: { type: 'Wap' } };
      const { h5_url } = await call<{ h5_url: string }>('post', 'pay/transactions/h5', { ...prepay, scene_info });
      return { url: `${h5_url}&redirect_url=${encodeURIComponent(returnUrl)}` };
    },

    readNotification(body, headers) {
      const [timestamp, nonce, signature] = ['timestamp', 'nonce', 'signature'].map((name) =>
        String(headers[`wechatpay-${name}`]),
      ) as [string, string, string];
      const signed = Formatter.response(timestamp, nonce, body);
      if (![...publicKeys.values()].some((key) => Rsa.verify(signed, signature, key)))
        throw new Error('The signature is wrong.');
      if (!(Math.abs(Formatter.timestamp() - Number(timestamp)) <= MAX_NOTIFICATION_AGE_SECONDS))
        throw new Error('It is too old.');
      const { event_type, resource } = JSON.parse(body);
      const isRefund = String(event_type).startsWith('REFUND.');
      if (!isRefund && event_type !== 'TRANSACTION.SUCCESS') return {};
      const told: Transaction & Refund = JSON.parse(
        Aes.AesGcm.decrypt(resource.ciphertext, apiKey, resource.nonce, resource.associated_data),
      );
      if (told.mchid !== mchid) throw new Error('It is for another merchant.');
      const id = told.out_trade_no;
      return isRefund ? { id, reversals: [refundOf(id, told)] } : { id, report: reportOf(told) };
    },

    ask: (payment, pace) => query(payment, pace).then(reportOf),

    async close(payment, pace) {
      await pace('write');
      return call('post', `pay/transactions/out-trade-no/${payment.id}/close`, { mchid })
        .catch(ifUnknown(undefined))
        .then(
          (): Report => ({ state: 'closed' }),
          async (error) => {
            const report = failureOfStatus(error.status) === 'refused' && reportOf(await query(payment, pace));
            return report && report.state !== 'open' ? report : Promise.reject(error);
          },
        );
    },

    async refund(payment, { id, amount: refund, notifyUrl }) {
      const amount = { refund: fenOf({ amount: refund }), total: fenOf(payment), currency: 'CNY' };
      const request = { out_trade_no: payment.id, out_refund_no: id, notify_url: notifyUrl, amount };
      return refundOf(payment.id, await call<Refund>('post', 'refund/domestic/refunds', request));
    },

    listRefunds: (payment, known, pace) =>
      findAttempts(payment, known, async (id) => {
        await pace('read');
        const refund = await call<Refund>('get', `refund/domestic/refunds/${id}`).catch(ifUnknown(undefined));
        return refund && refundOf(payment.id, refund);
      }),

    askAfter: async (payment, hasRefunds, pace) =>
      !hasRefunds && (await query(payment, pace))?.trade_state === 'REFUND' ? { doubt: FOREIGN_REFUND } : {},
  };
}

/** An answer has `status`, and a notification `refund_status`. */
interface Refund {
  status?: string;
  refund_status?: string;
  refund_id: string;
  out_refund_no: string;
  amount: { refund: number };
}

const fenOf = ({ amount }: Pick<Payment, 'amount'>) => parseMoney('amount', amount, 2);

/** An `ABNORMAL` refund has left the merchant's account, and waits for them on WeChat Pay's site. */
function refundOf(paymentId: string, refund: Refund): ReversalReport {
  const { refund_status, status = refund_status, refund_id, out_refund_no: id, amount } = refund;
  return {
    kind: 'refund',
    id: id.startsWith(`${paymentId}r`) ? id : undefined,
    providerId: refund_id,
    amount: formatMoney(amount.refund, 2),
    state: status === 'SUCCESS' ? 'succeeded' : status === 'CLOSED' ? 'failed' : 'pending',
    fault: status === 'CLOSED' || status === 'ABNORMAL' ? `The refund ${id} is ${status}.` : undefined,
  };
}

function reportOf(transaction: Transaction | undefined): Report {
  if (!transaction) return { state: 'open' };
  const { trade_state: state, amount, transaction_id: chargeId } = transaction;
  // A payment that has been refunded was taken first.
  if (state === 'SUCCESS' || state === 'REFUND')
    return { state: 'paid', amount: formatMoney(amount.total, 2), currency: amount.currency ?? 'CNY', chargeId };
  return { state: state === 'CLOSED' || state === 'REVOKED' ? 'closed' : 'open' };
}
