import { DEFAULT_ACCENT } from '../contract/accent.ts';

/** WCAG asks for 4.5. */
const READABLE = 4.6;
const BLACK = '#000000';
const WHITE = '#ffffff';
/** These are the backgrounds in web/shared/base.css that are hardest to read on, in each scheme. */
const PAPER = { light: '#f7f5f0', dark: '#1b1c24' };

const channelsOf = (colour: string) => [...Buffer.from(colour.slice(1), 'hex')];

function luminanceOf(colour: string): number {
  const [red = 0, green = 0, blue = 0] = channelsOf(colour)
    .map((channel) => channel / 255)
    .map((share) => (share <= 0.04045 ? share / 12.92 : ((share + 0.055) / 1.055) ** 2.4));
  return 0.2126 * red + 0.7152 * green + 0.0722 * blue;
}

/** This is the contrast ratio of WCAG 2, from 1 to 21. */
export function contrastOf(a: string, b: string): number {
  const ratio = (luminanceOf(a) + 0.05) / (luminanceOf(b) + 0.05);
  return Math.max(ratio, 1 / ratio);
}

const inkOn = (background: string) => (contrastOf(background, WHITE) >= contrastOf(background, BLACK) ? WHITE : BLACK);

/** Darkens or lightens a colour just enough to be read on a background. */
function readableOn(background: string, colour: string): string {
  const ink = channelsOf(inkOn(background));
  for (let share = 0; ; share += 0.02) {
    const channels = channelsOf(colour).map((channel, index) => channel + ((ink[index] ?? 0) - channel) * share);
    const mixed = `#${Buffer.from(channels.map(Math.round)).toString('hex')}`;
    if (contrastOf(mixed, background) >= READABLE) return mixed;
  }
}

/** The shop's colour fills buttons as it is. Text in it, and text on it, are adjusted until they can be read. */
export function paletteOf(accent = DEFAULT_ACCENT) {
  return {
    fill: accent,
    onFill: inkOn(accent),
    onLight: readableOn(PAPER.light, accent),
    onDark: readableOn(PAPER.dark, accent),
  };
}
