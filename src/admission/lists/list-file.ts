import { BUYER_TAG_LENGTH } from '../../buyers/buyer-tag.ts';
import type { TableReading } from '../../contract/admin-views.ts';
import { invalid, Refused } from '../../contract/refusals.ts';
import { isBuyerId } from '../../contract/schema.ts';
import { cellError, idIn } from '../../files/row.ts';
import { readTable } from '../../files/table.ts';
import type { Upload } from '../../files/uploads.ts';
import { TagSet } from '../../platform/tag-set.ts';
import { LIST_IS_FULL, MAX_LIST_ENTRIES } from '../sql/lists.ts';
import { listTagOf } from './tags.ts';

const OWN_HEADERS = ['buyer', 'buyerid', '买家', '买家id', '用户', '用户id', '会员id', '会员号'];
/** From the customer exports of WooCommerce, Shopify, Vendure, Magento and Mailchimp. */
const ID_HEADERS = ['customerid', 'userid', 'entityid', 'id'];
const EMAIL_HEADERS = ['email', 'emailaddress', 'useremail', 'customeremail', '邮箱', '电子邮箱'];
const PHONE_HEADERS = ['phone', 'phonenumber', 'mobile', '手机', '手机号', '手机号码', '电话'];

/** `buyersAre` decides which column counts in an export that has both: built-in accounts have no customer id. */
export async function readListFile(
  upload: Upload,
  buyersAre: 'accounts' | 'customers',
): Promise<{ tags: TagSet; reading: TableReading }> {
  const exported =
    buyersAre === 'accounts'
      ? [...EMAIL_HEADERS, ...PHONE_HEADERS, ...ID_HEADERS]
      : [...ID_HEADERS, ...EMAIL_HEADERS, ...PHONE_HEADERS];
  const tags = new TagSet(BUYER_TAG_LENGTH);
  const reading = await readTable(
    upload,
    { fields: { buyer: { usual: OWN_HEADERS, exported } }, key: 'buyer' },
    (row) => {
      const buyer = idIn(row, 'buyer');
      // Magento gives each further address of a customer a row in which only the address columns are filled.
      if (!buyer && row.columns.some(({ header }) => header.startsWith('_address_'))) return undefined;
      if (!isBuyerId(buyer)) throw cellError(row.number, 'buyer', 'a buyer is 1 to 128 characters on one line.');
      tags.add(listTagOf(buyer));
      if (tags.size > MAX_LIST_ENTRIES) throw new Refused(LIST_IS_FULL);
      return { buyer };
    },
  );
  if (tags.size === 0) throw invalid('The file has a header and no buyers. To have no list, remove the list instead.');
  return { tags, reading };
}
