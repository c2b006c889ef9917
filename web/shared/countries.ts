/** Names the countries in the reader's language, and sorts them as the reader would. */
export function countriesOf(codes: string[], locale: string) {
  const names = new Intl.DisplayNames([locale], { type: 'region' });
  return codes
    .map((code) => ({ code, name: names.of(code) ?? code }))
    .sort((a, b) => a.name.localeCompare(b.name, locale));
}
