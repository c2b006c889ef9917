import { Command } from 'commander';
import { writeOutput } from './files.ts';
import { connectAsOperator, type ServerOptions, urlOption } from './options.ts';

export const exportOrders = new Command('export')
  .description("write a sale's orders as CSV")
  .argument('<sale>', "the sale's id")
  .argument('<file>', 'where to write')
  .option('--excel', 'write an id such as 007 as ="007", so that Excel keeps it')
  .addOption(urlOption())
  .action(async (sale: string, file: string, options: ServerOptions & { excel?: boolean }) => {
    await writeOutput(file, (await connectAsOperator(options).exportOrders(sale, options)).body ?? '');
    console.log(`Wrote ${file}.`);
  });
