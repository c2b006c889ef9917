import fc from 'fast-check';
import { expect, test } from 'vitest';
import { contrastOf, paletteOf } from '../../src/storefront/colours.ts';

test('contrast is measured as WCAG does', () => {
  expect([contrastOf('#000000', '#ffffff'), contrastOf('#ffffff', '#767676')]).toEqual([
    expect.closeTo(21),
    expect.closeTo(4.54),
  ]);
});

test('text can be read with any accent, in both schemes', () => {
  const colour = fc.integer({ min: 0, max: 0xffffff }).map((value) => `#${value.toString(16).padStart(6, '0')}`);
  const isReadable = (accent) => {
    const { fill, onFill, onLight, onDark } = paletteOf(accent);
    const pairs = [
      [fill, onFill],
      [onLight, '#f7f5f0'],
      [onLight, '#ffffff'],
      [onDark, '#1b1c24'],
      [onDark, '#101116'],
    ];
    return pairs.every(([a, b]) => contrastOf(a, b) >= 4.5);
  };
  fc.assert(fc.property(colour, isReadable), { seed: 1, numRuns: 2000 });
});
