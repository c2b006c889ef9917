import Type, { type Static, type TObjectOptions, type TProperties, type TSchema } from 'typebox';
import { Compile } from 'typebox/compile';
import { Check, Errors } from 'typebox/value';
import { invalid } from './refusals.ts';

// `x-expected` finishes the sentence "<field> must be …" in a refusal.

const NOT_PRINTABLE = '\\u0000-\\u001f\\u007f-\\u009f\\ud800-\\udfff';
const NOT_PROSE = '\\u0000-\\u0008\\u000b\\u000c\\u000e-\\u001f\\u007f-\\u009f\\ud800-\\udfff';

export const Shaped = (pattern: string, expected: string, description?: string) =>
  Type.String({ pattern, 'x-expected': expected, ...(description && { description }) });

export const Line = (maxLength: number, description?: string) =>
  Shaped(`^[^${NOT_PRINTABLE}]{1,${maxLength}}$`, `text of 1 to ${maxLength} characters on one line`, description);

/** A person types or pastes this, so it may bring tabs and line breaks. Read it with a function of typed-text.ts. */
export const Typed = (maxLength: number, description?: string) =>
  Shaped(`^[^${NOT_PROSE}]{1,${maxLength}}$`, `text of 1 to ${maxLength} characters`, description);

export const Prose = (maxLength: number, description?: string) =>
  Shaped(`^[^${NOT_PROSE}]{0,${maxLength}}$`, `text of at most ${maxLength} characters`, description);

export const Whole = (minimum: number, maximum: number, description?: string) =>
  Type.Integer({
    minimum,
    maximum,
    'x-expected': `a whole number from ${minimum} to ${maximum}`,
    ...(description && { description }),
  });

export const Choice = <const Words extends string[]>(words: readonly [...Words], description?: string) =>
  Type.Enum(words, { 'x-expected': `one of ${words.join(', ')}`, ...(description && { description }) });

export const Strict = <Properties extends TProperties>(properties: Properties, options: TObjectOptions = {}) =>
  Type.Object(properties, { 'x-expected': 'an object with named fields', ...options, additionalProperties: false });

export const WebUrl = (description?: string) =>
  Shaped(`^https?://[^ ${NOT_PRINTABLE}]{1,1000}$`, 'an http or https URL of at most 1000 characters', description);

/** A number in a query string arrives as text. */
export const Digits = (description: string) => Shaped('^\\d{1,15}$', 'a whole number', description);

export const Money = Shaped('^\\d{1,15}(\\.\\d{1,15})?$', 'a decimal string such as "19.99"');

export const Time = Shaped(
  '^\\d{4}-\\d\\d-\\d\\d[Tt ]([01]\\d|2[0-3]):\\d\\d(:\\d\\d(\\.\\d{1,9})?)? ?([Zz]|[+-]\\d\\d:?\\d\\d)$',
  'a date and a time with the offset of their zone, such as "2027-01-01T20:00:00+08:00"',
);

export const BuyerId = Line(128);

const BUYER_ID = Compile(BuyerId);
export const isBuyerId = (value: unknown): value is string => BUYER_ID.Check(value);

/**
 * Gives a function that returns its argument, typed, or throws a refusal naming the field. Nothing is coerced or
 * dropped.
 */
export function checker<Schema extends TSchema>(
  schema: Schema,
  whole = 'The body',
): (value: unknown) => Static<Schema> {
  // Most of a process's routes are never called, so none is compiled at the start.
  let validator: ReturnType<typeof Compile<Schema>> | undefined;
  return (value) => {
    validator ??= Compile(schema);
    if (validator.Check(value)) return value as Static<Schema>;
    throw invalid(firstFault(schema, value, '', whole));
  };
}

/** The parts of a schema that `firstFault` follows. */
interface Shape {
  properties?: Record<string, TSchema>;
  required?: string[];
  additionalProperties?: boolean;
  items?: TSchema;
  maxItems?: number;
  'x-expected'?: string;
}

/** Explains why a value fails its schema. It stops at the first fault, because a huge body may have millions. */
function firstFault(schema: TSchema, value: unknown, path: string, whole: string): string {
  const { properties, required = [], additionalProperties, items, maxItems = Infinity } = schema as Shape;
  const within = (name: string) => (path ? `${path}.` : '') + name.slice(0, 100);
  if (properties && typeof value === 'object' && value !== null && !Array.isArray(value)) {
    // A misspelt field also shows as a missing one, and the misspelling is the better clue.
    const unknown =
      additionalProperties === false && Object.keys(value).find((name) => !Object.hasOwn(properties, name));
    if (typeof unknown === 'string') return `${within(unknown)} is not a known field.`;
    for (const [name, part] of Object.entries(properties)) {
      const field = Reflect.get(value, name);
      if (field === undefined && required.includes(name)) return `${within(name)} is required.`;
      if (field !== undefined && !Check(part, field)) return firstFault(part, field, within(name), whole);
    }
  }
  if (items && Array.isArray(value)) {
    if (value.length > maxItems) return `${path || whole} may have at most ${maxItems} entries, not ${value.length}.`;
    const index = value.findIndex((element) => !Check(items, element));
    if (index >= 0) return firstFault(items, value[index], `${path}[${index}]`, whole);
  }
  const expected = (schema as Shape)['x-expected'];
  return `${path || whole} ${expected ? `must be ${expected}` : (Errors(schema, value)[0]?.message ?? 'is not valid')}.`;
}
