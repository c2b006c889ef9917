import { renderToString } from 'preact-render-to-string';
import type { MailFacts, WrittenMail } from '../../src/contract/mail.ts';
import { LinkedText } from '../shared/linked-text.tsx';
import type { Content } from './content.ts';
import { contentOf, shortFormOf } from './content.ts';

export function writeMail(facts: MailFacts): WrittenMail {
  const content = contentOf(facts);
  const { subject, body, code, rows, note, button, stop } = content;
  const paragraphs = [
    body,
    code,
    rows.map((cells) => cells.join('  ')).join('\n'),
    note,
    ...[button, stop].map((link) => link && `${link.label}: ${link.url}`),
    facts.look.name,
  ];
  return {
    subject,
    short: shortFormOf(facts),
    text: `${paragraphs.filter(Boolean).join('\n\n')}\n`,
    html: `<!doctype html>${renderToString(<Letter facts={facts} content={content} />)}`,
  };
}

/** Mail programs drop style sheets, so every style is on its element. */
function Letter({ facts: { look, colours }, content }: { facts: MailFacts; content: Content }) {
  const { language, subject, body, code, rows, note, button, stop } = content;
  const cell = 'padding:8px 0;border-top:1px solid #dcd9d0';
  return (
    <html lang={language}>
      <body style="margin:0;padding:24px 12px;background:#f7f5f0;color:#15161c;font:16px/1.5 system-ui,sans-serif">
        <div style="max-width:480px;margin:auto;padding:24px;border-radius:14px;background:#ffffff">
          <p style="margin:0;font-weight:bold">
            {look.logoUrl && (
              <img src={look.logoUrl} alt="" height="32" style="margin-right:8px;vertical-align:middle" />
            )}
            {look.name}
          </p>
          <h1 style="font-size:22px;line-height:1.25">{subject}</h1>
          <p>{body}</p>
          {code && <p style="font-size:32px;font-weight:bold;letter-spacing:4px">{code}</p>}
          <table style="width:100%;border-collapse:collapse">
            {rows.map(([name, figure]) => (
              <tr>
                <td style={cell}>{name}</td>
                <td style={`${cell};text-align:right`}>{figure}</td>
              </tr>
            ))}
          </table>
          {note && (
            <p style="white-space:pre-line">
              <LinkedText text={note} />
            </p>
          )}
          {button && (
            <a
              href={button.url}
              target="_blank"
              rel="noopener"
              style={`display:block;margin-top:16px;padding:14px;border-radius:28px;background:${colours.fill};color:${colours.onFill};font-weight:bold;text-align:center;text-decoration:none`}
            >
              {button.label}
            </a>
          )}
          {stop && (
            <p style="font-size:13px;text-align:center">
              <a href={stop.url} style="color:#62636b">
                {stop.label}
              </a>
            </p>
          )}
        </div>
      </body>
    </html>
  );
}
