import { DESKTOP, press } from './browser.js';
import { KEYS } from './flashgate.js';

export const follow = (page, name) => page.getByRole('link', { name, exact: true }).first().click();
export const field = (page, label) => page.getByLabel(label, { exact: true }).first();
export const card = (page, name) => page.getByRole('region', { name, exact: true });
export const csv = (content) => ({ name: 'file.csv', mimeType: 'text/csv', buffer: Buffer.from(content) });
export const unfold = (page, title) => page.locator('summary', { hasText: title }).first().click();

/** Fills in one field, or each of an object's. */
export async function fill(page, label, value) {
  for (const [each, text] of typeof label === 'string' ? [[label, value]] : Object.entries(label))
    await field(page, each).fill(text);
}

export async function openConsole(newPage, url, options) {
  const page = await newPage({ viewport: DESKTOP, ...options });
  await page.goto(url);
  await page.getByRole('heading', { name: 'Sign in' }).waitFor();
  if (await page.getByText('Use the admin key').count()) await press(page, 'Use the admin key');
  await fill(page, 'Admin key', KEYS.FLASHGATE_ADMIN_KEY);
  await press(page, 'Sign in');
  return page;
}
