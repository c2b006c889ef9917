import { Command } from 'commander';
import type { AdminClient, UploadOptions } from '../client/admin.ts';
import { readInput } from './files.ts';
import { connectAsOperator, type ServerOptions, urlOption } from './options.ts';

type Options = ServerOptions & UploadOptions;

const fromFile = (command: Command) =>
  command
    .argument('<file>', 'a CSV file')
    .option('--charset <name>', 'such as gbk, for a file that is not Unicode')
    .option('--preview', 'say what would change, and change nothing')
    .addOption(urlOption());
const ending = ({ preview }: Options) => (preview ? ' This was a preview: nothing has changed.' : '');

async function importList(
  sale: Parameters<AdminClient['importList']>[0],
  file: string,
  options: Options,
): Promise<void> {
  const { count, countBefore } = await connectAsOperator(options).importList(sale, await readInput(file), options);
  console.log(`${count} buyer(s), in place of ${countBefore ?? 'no list'}.${ending(options)}`);
}

export const importFile = new Command('import')
  .description('import items or a list from CSV: all rows or none')
  .addCommand(
    fromFile(new Command('items').argument('<sale>', "the sale's id"))
      .description('add or update items (columns sku, name, price, stock)')
      .action(async (sale: string, file: string, options: Options) => {
        const { added, updated, changes } = await connectAsOperator(options).importItems(
          sale,
          await readInput(file),
          options,
        );
        console.log([...changes, `${added} added, ${updated} updated.${ending(options)}`].join('\n'));
      }),
  )
  .addCommand(
    fromFile(new Command('allow-list').argument('<sale>', "the sale's id"))
      .description("replace a sale's allow-list (column buyer)")
      .action(importList),
  )
  .addCommand(
    fromFile(new Command('block-list'))
      .description('replace the block list (column buyer)')
      .action((file: string, options: Options) => importList(undefined, file, options)),
  );
