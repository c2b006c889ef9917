/** A shop that names no colour of its own has this one. */
export const DEFAULT_ACCENT = '#cf3512';
