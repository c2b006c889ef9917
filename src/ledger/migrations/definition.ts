/** `tag` is ASCII compared byte for byte. `line` and `text` are never compared in SQL. */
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

export const quoted = (names: string[]) => names.map((name) => `\`${name}\``).join(', ');

/** The lines of a CREATE TABLE that every engine spells alike. */
export function tableLines(table: TableDefinition, types: Record<ColumnType, string>): string[] {
  const columns = Object.entries(table.columns).map(([name, type]) => {
    const sqlType = types[type.replace('?', '') as ColumnType];
    return `\`${name}\` ${sqlType}${type.endsWith('?') ? '' : ' NOT NULL'}`;
  });
  return [...columns, `PRIMARY KEY (${quoted(table.primaryKey)})`, ...(table.check ? [`CHECK (${table.check})`] : [])];
}
