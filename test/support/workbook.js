import { strToU8, zipSync } from 'fflate';

const RELATIONSHIPS = 'http://schemas.openxmlformats.org/officeDocument/2006/relationships';

/** An .xlsx file with these rows. A cell is text, a number, or `{ padded: number }` in the format 000. */
export function workbook(rows, { sharedStrings = false } = {}) {
  const strings = [];
  function cellOf(value, reference) {
    if (value === undefined) return '';
    if (typeof value === 'number') return `<c r="${reference}"><v>${value}</v></c>`;
    if (value.padded) return `<c r="${reference}" s="1"><v>${value.padded}</v></c>`;
    if (sharedStrings) return `<c r="${reference}" t="s"><v>${strings.push(value) - 1}</v></c>`;
    return `<c t="inlineStr"><is><t>${value}</t></is></c>`;
  }
  const rowOf = (cells, row) =>
    `<row r="${row}">${cells.map((value, column) => cellOf(value, 'ABCDEFGH'[column] + row)).join('')}</row>`;
  const sheet = rows.map((cells, index) => (cells.length > 0 ? rowOf(cells, index + 1) : '')).join('');
  const link = (type, target) => `<Relationship Id="${type}" Type="${RELATIONSHIPS}/${type}" Target="${target}"/>`;
  const parts = {
    'xl/workbook.xml': `<workbook xmlns:r="${RELATIONSHIPS}"><sheets><sheet name="Items" r:id="worksheet"/></sheets></workbook>`,
    'xl/_rels/workbook.xml.rels': `<Relationships>${link('worksheet', 'worksheets/sheet1.xml')}${link('sharedStrings', 'sharedStrings.xml')}${link('styles', '/xl/styles.xml')}</Relationships>`,
    'xl/worksheets/sheet1.xml': `<worksheet><sheetData>${sheet}</sheetData></worksheet>`,
    'xl/sharedStrings.xml': `<sst>${strings.map((text) => `<si><r><t>${text}</t></r><rPh><t>guide</t></rPh></si>`).join('')}</sst>`,
    'xl/styles.xml':
      '<styleSheet><numFmts><numFmt numFmtId="164" formatCode="000"/></numFmts><cellXfs><xf numFmtId="0"/><xf numFmtId="164"/></cellXfs></styleSheet>',
  };
  return Buffer.from(zipSync(Object.fromEntries(Object.entries(parts).map(([name, xml]) => [name, strToU8(xml)]))));
}
