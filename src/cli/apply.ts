import { Command } from 'commander';
import { SetupError } from '../platform/errors.ts';
import { readInput } from './files.ts';
import { connectAsOperator, type ServerOptions, urlOption } from './options.ts';

export const apply = new Command('apply')
  .description('create or update a sale from a YAML or JSON file')
  .argument('<file>', 'the sale document, with its id')
  .addOption(urlOption())
  .action(async (file: string, options: ServerOptions) => {
    const { readSaleFile } = await import('../sales/files/sale-file.ts');
    const document = await readSaleFile(await readInput(file), file);
    if (!document.id) throw new SetupError(`${file} needs an id, such as "id: midnight".`);
    const sale = await connectAsOperator(options).applySale(document.id, document);
    console.log(`Saved ${sale.id}: ${sale.items.length} item(s), open from ${sale.opensAt} to ${sale.closesAt}.`);
  });
