import { existsSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { chromium } from 'playwright-core';
import { afterAll, expect, onTestFinished } from 'vitest';

const CHROMIUM = '/usr/bin/chromium';
const PHONE = { width: 390, height: 844 };
export const DESKTOP = { width: 1280, height: 860 };

/** Gives a function that opens a page for a new visitor. A script error or a policy violation fails the test. */
export async function useBrowser() {
  if (!existsSync(CHROMIUM)) throw new Error('Chromium is missing. Install it: apt-get install chromium');
  const browser = await chromium.launch({ executablePath: CHROMIUM });
  afterAll(() => browser.close());
  return async (options) => {
    const context = await browser.newContext({ viewport: PHONE, locale: 'en-US', ...options });
    const faults = [];
    context.setDefaultTimeout(30_000);
    context.on('weberror', (error) => faults.push(error.error().message));
    context.on('console', (message) => /Content.Security.Policy/.test(message.text()) && faults.push(message.text()));
    context.on('dialog', (dialog) => {
      if (dialog.type() === 'alert') faults.push(dialog.message());
      page.questions.push(dialog.message());
      return page.answer === false ? dialog.dismiss() : dialog.accept(page.answer);
    });
    onTestFinished(async () => {
      await context.close();
      expect(faults).toEqual([]);
    });
    // A dialog gets the page's `answer`: its text, or false to dismiss it.
    const page = Object.assign(await context.newPage(), { questions: [], answer: undefined });
    return page;
  };
}

export const sees = (page, text) => page.getByText(text).first().waitFor();
export const press = (page, name) => page.getByRole('button', { name, exact: true }).first().click();

/** With SCREENSHOTS set to a folder, saves the page at each width and in each language, for a person to look at. */
export async function photograph(page, name, sizes = { phone: PHONE, desktop: DESKTOP }) {
  const folder = process.env.SCREENSHOTS;
  if (!folder) return;
  mkdirSync(folder, { recursive: true });
  const before = page.viewportSize();
  for (const [language, other] of [
    ['en', '中文'],
    ['zh', 'English'],
  ]) {
    for (const [size, viewport] of Object.entries(sizes)) {
      await page.setViewportSize(viewport);
      await page.screenshot({ path: join(folder, `${name}-${size}-${language}.png`), fullPage: size === 'desktop' });
    }
    await page.getByRole('button', { name: other }).dispatchEvent('click');
  }
  await page.setViewportSize(before);
}
