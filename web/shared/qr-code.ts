import { renderSVG } from 'uqr';

export const qrCodeOf = (text: string) => `data:image/svg+xml,${encodeURIComponent(renderSVG(text, { border: 4 }))}`;
