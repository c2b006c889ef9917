import { hash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { packageFile } from '../package-files.ts';

export type WebApp = 'buyer' | 'console' | 'mail';

export const webFile = (app: WebApp, path: string) => packageFile(`dist/web/${app}/${path}`);

export const escapeHtml = (text: string) => text.replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);

export interface WebPage {
  html: string;
  policy: string;
}

interface Content {
  lang: string;
  title: string;
  /** This leads from the page's address to the folder that holds `assets`. */
  base: string;
  /** These Content-Security-Policy directives are added to those of every page. */
  allow: string;
  head?: string;
  /** This is added to the app's own style sheet. */
  style?: string;
  body: string;
}

/** Wraps one of the built apps in a document. The policy is in the markup too, because a CDN sends no header for it. */
export function webPage(app: WebApp, { lang, title, base, allow, head = '', style = '', body }: Content): WebPage {
  const manifest: Record<string, { file: string; isEntry?: boolean }> = JSON.parse(
    readFileSync(webFile(app, 'manifest.json'), 'utf8'),
  );
  const entry = Object.values(manifest).find(({ isEntry }) => isEntry);
  // The style sheet is inline, which saves every visitor a request. The policy allows it by its hash.
  const sheet = readFileSync(webFile(app, manifest['style.css']?.file ?? ''), 'utf8') + style;
  const policy = `default-src 'none'; script-src 'self' ${allowed(LOAD_AGAIN)}; style-src ${allowed(sheet)}; base-uri 'none'; form-action 'none'; ${allow}`;
  const html = `<!doctype html>
<html lang="${lang}">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1, viewport-fit=cover">
<meta http-equiv="Content-Security-Policy" content="${escapeHtml(policy)}">
<title>${escapeHtml(title)}</title>${head}
<link rel="icon" href="data:,">
<style>${sheet}</style>
<script>${LOAD_AGAIN}</script>
<script type="module" src="${base}${entry?.file}"></script>
</head>
<body>${body}</body>
</html>
`;
  return { html, policy };
}

/** A page whose script was lost on the way would wait for ever. It loads again once it is online, less and less often. */
const LOAD_AGAIN = `addEventListener('error', ({ target }) => {
  if (target.type !== 'module') return;
  const tries = Number(history.state) || 0;
  history.replaceState(tries + 1, '');
  const reload = () => navigator.onLine ? location.reload() : addEventListener('online', reload);
  setTimeout(reload, 1000 * (1 + Math.random()) * 2 ** Math.min(tries, 6));
}, true)`;

const allowed = (inline: string) => `'sha256-${hash('sha256', inline, 'base64')}'`;
