import { Command } from 'commander';
import { connectAsOperator, type ServerOptions, urlOption } from './options.ts';

export const audit = new Command('audit')
  .description("check that a sale's counts agree; exits 1 if they do not")
  .argument('<sale>', "the sale's id")
  .addOption(urlOption())
  .action(async (sale: string, options: ServerOptions) => {
    const { balanced, items, problems } = await connectAsOperator(options).audit(sale);
    console.table(items);
    console.log(balanced ? 'Balanced.' : ['NOT balanced:', ...problems].join('\n  '));
    if (!balanced) process.exitCode = 1;
  });
