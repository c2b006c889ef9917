import { LIST_IS_FULL, MAX_LIST_ENTRIES } from '../ledger/lists.ts';
import { TagSet } from '../runtime/tag-set.ts';
import { BUYER_TAG_LENGTH, buyerTagOf } from '../sale/order-id.ts';
import { Refused } from '../sale/refusals.ts';
import { isBuyerId } from '../sale/schema.ts';
import { cellError, idIn, readTable, type TableShape, type Upload } from './table.ts';

const SHAPE: TableShape<'buyer'> = {
  headers: { buyer: ['buyer', 'buyerid', '买家', '买家id', '用户', '用户id', '会员id', '会员号'] },
  required: ['buyer'],
  otherColumns: 'ignored',
};

export async function readListFile(upload: Upload): Promise<TagSet> {
  const tags = new TagSet(BUYER_TAG_LENGTH);
  await readTable(upload, SHAPE, (row) => {
    const buyer = idIn(row, 'buyer');
    if (!isBuyerId(buyer)) throw cellError(row.number, 'buyer', 'a buyer is 1 to 128 characters on one line.');
    tags.add(buyerTagOf(buyer));
    if (tags.size > MAX_LIST_ENTRIES) throw new Refused(LIST_IS_FULL);
  });
  return tags;
}
