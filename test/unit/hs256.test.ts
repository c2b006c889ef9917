import fc from 'fast-check';
import { createSigner, createVerifier } from 'fast-jwt';
import { expect, test } from 'vitest';
import { Hs256 } from '../../src/platform/hs256.ts';

test('it agrees with a JWT library for keys of any length, and refuses any changed character', () => {
  const text = (minLength) => fc.string({ unit: 'grapheme', minLength, maxLength: 100, size: 'max' });
  const property = fc.property(text(1), text(0), fc.nat(), (tail, sub, spot) => {
    const key = `key-${tail}`;
    const own = new Hs256(key);
    const token = createSigner({ key, kid: 'a', noTimestamp: true })({ sub });
    expect(own.verify(token)).toEqual({ sub });
    expect(createVerifier({ key })(own.sign({ sub }))).toEqual({ sub });
    const at = spot % token.length;
    expect(own.verify(token.slice(0, at) + (token[at] === 'A' ? 'B' : 'A') + token.slice(at + 1))).toBeUndefined();
    expect(own.verify(`${token}A`)).toBeUndefined();
    expect(own.verify(token.slice(0, token.lastIndexOf('.') + 1))).toBeUndefined();
  });
  fc.assert(property, { seed: 1, numRuns: 200 });
});
