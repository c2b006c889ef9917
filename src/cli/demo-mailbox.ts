import type { RequestListener } from 'node:http';
import type { Mail, Mailer } from '../messages/mailer.ts';
import { escapeHtml } from '../platform/http/web-page.ts';

const MAX_KEPT = 200;

/** Stands in for a mail server or a provider of text messages, and shows what it was given on a page. */
export function demoMailbox(kind: 'mail' | 'text messages'): Mailer & { show: RequestListener } {
  let mails: Mail[] = [];
  return {
    async send(mail) {
      mails = [mail, ...mails.slice(0, MAX_KEPT - 1)];
      return { outcome: 'sent', result: '' };
    },
    close() {},
    show(_request, response) {
      const sandbox = 'allow-popups allow-popups-to-escape-sandbox';
      const shown = mails.map(({ to, subject, html, short }) =>
        kind !== 'mail'
          ? `<h2>${escapeHtml(to)}</h2><p>${escapeHtml(short?.text ?? '')}</p>`
          : `<h2>${escapeHtml(subject)}</h2><p>To ${escapeHtml(to)}</p>
<iframe title="The message" sandbox="${sandbox}" width="100%" height="480" srcdoc="${escapeHtml(html)}"></iframe>`,
      );
      response.setHeader('content-type', 'text/html; charset=utf-8').end(`<!doctype html><html lang="en">
<meta name="viewport" content="width=device-width"><title>The demo's ${kind}</title>
<body style="font-family:system-ui;max-width:40rem;margin:auto;padding:1rem"><h1>The demo's ${kind}</h1>
<p>Nothing is really sent. The latest is first. <a href="">Look again</a></p>${shown.join('')}`);
    },
  };
}
