import { Command } from 'commander';
import { parseDocument, visit } from 'yaml';
import { messageOf, SetupError } from '../runtime/errors.ts';
import { SaleDocument } from '../sale/document.ts';
import { checker } from '../sale/schema.ts';
import { readInput } from './files.ts';
import { connectAsOperator, type ServerOptions, urlOption } from './options.ts';

/** YAML would read `007` as 7 and `19.90` as 19.9. */
const TEXT_FIELDS = new Set(['id', 'sku', 'name', 'description', 'price', 'listPrice', 'paymentNote']);

export const apply = new Command('apply')
  .description('create or update a sale from a YAML or JSON file')
  .argument('<file>', 'the sale document, with its id')
  .addOption(urlOption())
  .action(async (file: string, options: ServerOptions) => {
    const document = checker(SaleDocument, file)(await readSaleFile(file));
    if (!document.id) throw new SetupError(`${file} needs an id, such as "id: midnight".`);
    const sale = await connectAsOperator(options).applySale(document.id, document);
    console.log(`Saved ${sale.id}: ${sale.items.length} item(s), open from ${sale.opensAt} to ${sale.closesAt}.`);
  });

async function readSaleFile(file: string): Promise<unknown> {
  const bytes = await (await readInput(file)).arrayBuffer();
  try {
    const document = parseDocument(new TextDecoder('utf-8', { fatal: true }).decode(bytes), {
      merge: true,
    });
    if (document.errors[0]) throw document.errors[0];
    visit(document, {
      Scalar(role, node, ancestors) {
        const field = role === 'value' && String(Reflect.get(Object(ancestors.at(-1)), 'key'));
        if (field && TEXT_FIELDS.has(field) && typeof node.value === 'number') node.value = node.source;
      },
    });
    return document.toJS();
  } catch (error) {
    throw new SetupError(`${file} cannot be read as YAML or JSON in UTF-8: ${messageOf(error).split('\n')[0]}`);
  }
}
