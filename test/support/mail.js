import { once } from 'node:events';
import { buffer } from 'node:stream/consumers';
import PostalMime from 'postal-mime';
import { SMTPServer } from 'smtp-server';
import { http, jwt } from './flashgate.js';
import { cached, freePort, launch, tempFolder, until } from './processes.js';

const FROM = { FLASHGATE_MAIL_FROM: 'North Shop <sale@shop.test>' };

/** A shop's token that names the buyer's address. */
export const withAddress = (buyer, email = `${buyer}@buyers.test`, claims = {}) => ({
  bearer: jwt({ sub: buyer, exp: Math.floor(Date.now() / 1000) + 7200, email, ...claims }),
});

export const codeIn = ({ subject }) => /\d{8}/.exec(subject)[0];

/**
 * An SMTP server with a password, which needs only Node. `hooks.onRecipient` may throw to refuse an address, and
 * `hooks.onMail` may take its time. It keeps its port and its mail over restarts.
 */
export async function startSmtpServer(options = {}) {
  const port = await freePort();
  const [mails, hooks] = [[], {}];
  let server;
  const callBack = (work, done) =>
    Promise.resolve()
      .then(work)
      .then(() => done(), done);
  const smtp = {
    mails,
    hooks,
    port,
    env: { ...FROM, FLASHGATE_SMTP_URL: `smtp://shop:p%40ss@127.0.0.1:${port}` },
    to: (address, subject = /./) => mails.filter((mail) => mail.recipient === address && subject.test(mail.subject)),
    next: (address, subject, count = 1) =>
      until(`"${subject}" for ${address}`, () => smtp.to(address, subject)[count - 1], 60_000),
    async start() {
      server = new SMTPServer({
        disabledCommands: options.key ? [] : ['STARTTLS'],
        allowInsecureAuth: !options.key,
        disableReverseLookup: true,
        closeTimeout: 1,
        onAuth: ({ password }, _session, done) =>
          password === 'p@ss' ? done(null, { user: 'shop' }) : done(new Error('Wrong.')),
        onRcptTo: ({ address }, _session, done) => callBack(() => hooks.onRecipient?.(address), done),
        onData: (stream, { envelope }, done) =>
          callBack(async () => {
            const raw = await buffer(stream);
            const mail = {
              recipient: envelope.rcptTo.map(({ address }) => address).join(),
              ...(await PostalMime.parse(raw)),
            };
            mails.push(mail);
            await hooks.onMail?.(mail);
          }, done),
        ...options,
      });
      await once(server.on('error', () => {}).listen(port, '127.0.0.1'), 'listening');
      return smtp;
    },
    stop: () => new Promise((closed) => server.close(closed)),
  };
  return smtp.start();
}

/** Mailpit, which keeps its ports and its mail over restarts. */
export async function startMailpit() {
  const [smtpPort, httpPort] = [await freePort(), await freePort()];
  const addresses = ['--smtp', `127.0.0.1:${smtpPort}`, '--listen', `127.0.0.1:${httpPort}`];
  const args = [
    ...addresses,
    '--database',
    `${tempFolder('mailpit')}/mail.db`,
    '--max',
    '0',
    '--disable-version-check',
    '--smtp-disable-rdns',
  ];
  const url = `http://127.0.0.1:${httpPort}`;
  let process;
  const mailpit = {
    url,
    env: { ...FROM, FLASHGATE_SMTP_URL: `smtp://127.0.0.1:${smtpPort}` },
    all: async () =>
      (await http('GET', `${url}/api/v1/messages?limit=10000`)).body.messages.map(({ ID, To, Subject }) => ({
        id: ID,
        recipient: To[0].Address,
        subject: Subject,
      })),
    next: (address, subject) =>
      until(
        `"${subject}" for ${address}`,
        async () => (await mailpit.all()).find((mail) => mail.recipient === address && subject.test(mail.subject)),
        60_000,
      ),
    async start() {
      process = launch(cached('mailpit/bin/mailpit'), args, { install: '.ci/install-servers' });
      await process.ready(async () => (await http('GET', `${url}/readyz`)).status === 200);
      return mailpit;
    },
    stop: () => process.stop(),
  };
  return mailpit.start();
}
