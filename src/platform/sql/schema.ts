/** A `tag` is ASCII that is compared byte for byte. A `line` has up to 255 characters, and a `text` any number. */
export type ColumnType = 'int' | 'bigint' | 'tag' | 'line' | 'text';

export interface TableDefinition {
  name: string;
  /** A type that ends in `?` allows NULL. */
  columns: Record<string, ColumnType | `${ColumnType}?`>;
  primaryKey: string[];
  unique?: Record<string, string[]>;
  indexes?: Record<string, string[]>;
  check?: string;
}

export const quoted = (names: string[], mark = '`') => names.map((name) => mark + name + mark).join(', ');

/** The lines of a CREATE TABLE that all engines share, apart from their types and their quotation mark. */
export function tableLines(table: TableDefinition, types: Record<ColumnType, string>, mark = '`'): string[] {
  const columns = Object.entries(table.columns).map(([name, type]) => {
    const sqlType = types[type.replace('?', '') as ColumnType];
    return `${quoted([name], mark)} ${sqlType}${type.endsWith('?') ? '' : ' NOT NULL'}`;
  });
  const check = table.check ? [`CHECK (${table.check})`] : [];
  return [...columns, `PRIMARY KEY (${quoted(table.primaryKey, mark)})`, ...check];
}
