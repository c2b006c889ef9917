import sharp from 'sharp';

/** Draws a bowl, whose colour follows from its number. */
export function photoOf(number, size = 600) {
  const colour = `hsl(${(number * 47) % 360}, 45%, 45%)`;
  const svg = `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 10 10" width="${size}" height="${size}">
    <rect width="10" height="10" fill="#ece6da"/><path d="M2 4h6a3 3.5 0 0 1-6 0" fill="${colour}"/>
    <ellipse cx="5" cy="4" rx="3" ry="0.6" fill="#fff" opacity="0.7"/></svg>`;
  return sharp(Buffer.from(svg));
}
