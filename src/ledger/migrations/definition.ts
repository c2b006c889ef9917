import type { Trx } from '../store.ts';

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

/** A column that is added to a table with rows needs a value for them. */
export interface NewColumn {
  table: string;
  name: string;
  type: 'int' | 'bigint';
  default: number;
}

export interface Migration {
  tables?: TableDefinition[];
  columns?: NewColumn[];
  /** Runs exactly once, in the transaction that records the new version. */
  moveData?(trx: Trx): Promise<void>;
}

export const addColumnStatement = (
  { table, name, type, default: value }: NewColumn,
  types: Record<ColumnType, string>,
) => `ALTER TABLE ${table} ADD COLUMN ${quoted([name])} ${types[type]} NOT NULL DEFAULT ${value}`;

export const quoted = (names: string[]) => names.map((name) => `\`${name}\``).join(', ');

/** The lines of a CREATE TABLE that every engine spells alike. */
export function tableLines(table: TableDefinition, types: Record<ColumnType, string>): string[] {
  const columns = Object.entries(table.columns).map(([name, type]) => {
    const sqlType = types[type.replace('?', '') as ColumnType];
    return `\`${name}\` ${sqlType}${type.endsWith('?') ? '' : ' NOT NULL'}`;
  });
  return [...columns, `PRIMARY KEY (${quoted(table.primaryKey)})`, ...(table.check ? [`CHECK (${table.check})`] : [])];
}
