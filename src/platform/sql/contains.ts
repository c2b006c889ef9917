import { type Expression, type RawBuilder, sql } from 'kysely';

/** Tests whether a column has a text in it, in any letter case. The text's own `%` and `_` are no wildcards. */
export function contains(column: Expression<unknown>, text: string): RawBuilder<boolean> {
  const like = (part: string) => `%${part.replace(/[!%_]/g, '!$&')}%`;
  const lower = text.toLowerCase();
  // SQLite lowers only ASCII letters, so any others are also looked for in the cases that people write.
  const cased = /\P{ASCII}/u.test(text)
    ? [text, text.toUpperCase(), lower.replace(/^./u, (first) => first.toUpperCase())]
    : [];
  const spellings = new Set([
    lower,
    ...cased.map((spelling) => spelling.replace(/[A-Z]/g, (letter) => letter.toLowerCase())),
  ]);
  return sql<boolean>`(${sql.join(
    [...spellings].map((spelling) => sql`lower(${column}) like ${like(spelling)} escape '!'`),
    sql` or `,
  )})`;
}

const PUNCTUATION = ['.', ' ', '-', '(', ')', '/'];

/** Like `contains`, but the marks that people put into addresses and phone numbers do not count. */
export function containsLoosely(column: Expression<unknown>, text: string): RawBuilder<boolean> {
  const bare = PUNCTUATION.reduce((inner, mark) => sql`replace(${inner}, ${sql.lit(mark)}, '')`, sql`${column}`);
  return contains(bare, [...text].filter((character) => !PUNCTUATION.includes(character)).join(''));
}
