import { cpSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Command } from 'commander';
import { BuyerClient } from '../client/buyer.ts';
import { requestJson } from '../client/http.ts';
import type { Shop } from '../contract/storefront.ts';
import { readConfig } from '../platform/config.ts';
import { messageOf, SetupError } from '../platform/errors.ts';
import { webFile } from '../platform/http/web-page.ts';
import { type ServerOptions, serverUrl, urlOption } from './options.ts';

export const publish = new Command('publish')
  .description("write a sale's page for a CDN; it calls FLASHGATE_PUBLIC_URL, or else the server that it was read from")
  .argument('<sale>', "the sale's id")
  .requiredOption('--out <dir>', 'the folder to write index.html and assets/ into')
  .addOption(urlOption())
  .action(async (sale: string, options: ServerOptions & { out: string }) => {
    const { renderPage } = await import('../storefront/page.ts');
    const url = serverUrl(options);
    const apiUrl = readConfig(process.env).publicUrl ?? url;
    const look = await requestJson<Shop>({ url }, 'GET', '/v1/storefront');
    const { html } = renderPage({ kind: 'sale', sale: await new BuyerClient({ url, sale }).sale(), look, apiUrl });
    try {
      cpSync(webFile('buyer', 'assets'), join(options.out, 'assets'), { recursive: true });
      writeFileSync(join(options.out, 'index.html'), html);
    } catch (error) {
      throw new SetupError(`${options.out} cannot be written: ${messageOf(error)}`);
    }
    console.log(
      `Wrote ${join(options.out, 'index.html')}. It calls ${apiUrl}: add the page's origin to FLASHGATE_CORS_ORIGINS there.`,
    );
  });
