import { Command } from 'commander';
import type { SaleDocument } from '../contract/sale-document.ts';
import { SetupError } from '../platform/errors.ts';
import { readInput } from './files.ts';
import { connectAsOperator, type ServerOptions, urlOption } from './options.ts';

export const apply = new Command('apply')
  .description('create or update sales from a YAML or JSON file')
  .argument('<file>', 'one sale or several, each with its id')
  .addOption(urlOption())
  .action(async (file: string, options: ServerOptions) => {
    const { readSaleFile } = await import('../sales/files/sale-file.ts');
    const sales = new Map<string, SaleDocument>();
    for (const document of await readSaleFile(await readInput(file), file)) {
      if (!document.id) throw new SetupError(`"${document.name}" in ${file} needs an id, such as "id: midnight".`);
      if (sales.has(document.id)) throw new SetupError(`${file} has two sales with the id "${document.id}".`);
      sales.set(document.id, document);
    }
    const admin = connectAsOperator(options);
    for (const [id, document] of sales) {
      const sale = await admin.applySale(id, document).catch((error: Error) => {
        throw Object.assign(error, { message: `${id} was not saved: ${error.message}` });
      });
      console.log(`Saved ${id}: ${sale.items.length} item(s), open from ${sale.opensAt} to ${sale.closesAt}.`);
    }
  });
