import Type, { type Static, type TObjectOptions, type TProperties, type TSchema } from 'typebox';
import { Compile } from 'typebox/compile';
import type { TLocalizedValidationError } from 'typebox/error';
import { invalid } from './refusals.ts';

// `x-expected` finishes the sentence "<field> must be …" in a refusal.

const NOT_PRINTABLE = '\\u0000-\\u001f\\u007f-\\u009f\\ud800-\\udfff';
const NOT_PROSE = '\\u0000-\\u0008\\u000b\\u000c\\u000e-\\u001f\\u007f-\\u009f\\ud800-\\udfff';

export const Shaped = (pattern: string, expected: string, description?: string) =>
  Type.String({ pattern, 'x-expected': expected, ...(description && { description }) });

export const Line = (maxLength: number, description?: string) =>
  Shaped(`^[^${NOT_PRINTABLE}]{1,${maxLength}}$`, `text of 1 to ${maxLength} characters on one line`, description);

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

/** A number in a query string. */
export const Digits = (description: string) => Shaped('^\\d{1,15}$', 'a whole number', description);

export const Money = Shaped('^\\d{1,15}(\\.\\d{1,15})?$', 'a decimal string such as "19.99"');

export const Time = Shaped(
  '^\\d{4}-\\d\\d-\\d\\d[Tt ]([01]\\d|2[0-3]):\\d\\d:\\d\\d(\\.\\d{1,9})?([Zz]|[+-]\\d\\d:\\d\\d)$',
  'an RFC 3339 time with an offset, such as "2027-01-01T00:00:00+08:00"',
);

export const BuyerId = Line(128);

const BUYER_ID = Compile(BuyerId);
export const isBuyerId = (value: unknown): value is string => BUYER_ID.Check(value);

/** A function that returns its argument, typed, or throws a refusal naming the field. Nothing is coerced or dropped. */
export function checker<Schema extends TSchema>(
  schema: Schema,
  whole = 'The body',
): (value: unknown) => Static<Schema> {
  const validator = Compile(schema);
  return (value) => {
    if (validator.Check(value)) return value as Static<Schema>;
    const errors = validator.Errors(value);
    // A misspelt field also shows as a missing one; the misspelling is the better clue.
    const error = errors.find(({ keyword }) => keyword === 'additionalProperties') ?? errors[0];
    throw invalid(error ? explain(schema, error, whole) : `${whole} is not valid.`);
  };
}

function explain(schema: TSchema, error: TLocalizedValidationError, whole: string): string {
  const path = error.instancePath
    .slice(1)
    .replace(/\/(\d+)/g, '[$1]')
    .replaceAll('/', '.');
  const within = (name: unknown) => `${path && `${path}.`}${String(name).slice(0, 100)}`;
  if (error.keyword === 'required') return `${within(error.params.requiredProperties[0])} is required.`;
  if (error.keyword === 'additionalProperties' || error.keyword === 'boolean') {
    return `${error.keyword === 'boolean' ? path.slice(0, 100) : within(error.params.additionalProperties[0])} is not a known field.`;
  }
  const steps = error.schemaPath.split('/').slice(1);
  const expected = [...steps, 'x-expected'].reduce<unknown>((node, step) => Reflect.get(Object(node), step), schema);
  return `${path || whole} ${expected ? `must be ${expected}` : error.message}.`;
}
