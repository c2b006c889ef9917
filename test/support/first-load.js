/** Adds up a sale's page, the files that it names and its first status, as they are sent to a browser. */
export async function firstLoadBytes(flashgate, sale) {
  const { text } = await flashgate.call('GET', `/s/${sale.id}`);
  const files = [...text.matchAll(/(?:src|href)="(assets[^"]+)"/g)].map(([, file]) => `/s/${file}`);
  const headers = { 'accept-encoding': 'gzip' };
  const answers = await Promise.all(
    [`/s/${sale.id}`, ...files, `${sale.path}/status`].map((path) => flashgate.call('GET', path, { headers })),
  );
  return answers.reduce((sum, { bytes }) => sum + bytes.length, 0);
}
