import { existsSync, mkdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import axe from 'axe-core';
import { chromium } from 'playwright-core';
import { afterAll, expect, onTestFinished } from 'vitest';

const CHROMIUM = '/usr/bin/chromium';
const NARROWEST = { width: 320, height: 568 };
const PHONE = { width: 390, height: 844 };
export const DESKTOP = { width: 1280, height: 860 };

/** Gives a function that opens a page for a new visitor. A script error or a policy violation fails the test. */
export async function useBrowser() {
  if (!existsSync(CHROMIUM)) throw new Error('Chromium is missing. Install it: apt-get install chromium');
  const browser = await chromium.launch({ executablePath: CHROMIUM });
  afterAll(() => browser.close());
  // A test that runs beside others gives its own context.
  return async (options, test = { onTestFinished }) => {
    const context = await browser.newContext({ viewport: PHONE, locale: 'en-US', ...options });
    const faults = [];
    context.setDefaultTimeout(30_000);
    context.on('weberror', (error) => faults.push(error.error().message));
    context.on('console', (message) => /Content.Security.Policy/.test(message.text()) && faults.push(message.text()));
    context.on('dialog', (dialog) => {
      if (dialog.type() === 'alert') faults.push(dialog.message());
      page.questions.push(dialog.message());
      return page.answer === false ? dialog.dismiss() : dialog.accept();
    });
    await context.exposeFunction('answerQuestion', (question) => {
      if (page.answer === 'by hand') return undefined;
      page.questions.push(question);
      return page.answer !== false;
    });
    await context.addInitScript(answerQuestions);
    test.onTestFinished(async () => {
      await context.close();
      expect(faults).toEqual([]);
    });
    // Every question is answered with yes, unless the page's `answer` is false or 'by hand'.
    const page = Object.assign(await context.newPage(), { questions: [], answer: undefined });
    return page;
  };
}

/** The console asks inside the page. This runs there. */
function answerQuestions() {
  new MutationObserver(async (changes) => {
    const dialog = changes.flatMap(({ addedNodes }) => [...addedNodes]).find(({ localName }) => localName === 'dialog');
    const isYes = dialog && (await window.answerQuestion(dialog.ariaLabel));
    if (isYes !== undefined) dialog.querySelectorAll('button')[Number(isYes)].click();
  }).observe(document, { childList: true, subtree: true });
}

export const sees = (page, text) => page.getByText(text).first().waitFor();
export const press = (page, name) => page.getByRole('button', { name, exact: true }).first().click();

/** Waits until a control takes taps, and gives the middle of it on the screen. */
export async function aimAt(control) {
  await control.click({ trial: true });
  const { x, y, width, height } = await control.boundingBox();
  return [x + width / 2, y + height / 2];
}

/** Lists what axe-core finds serious, targets under 44 px, and anything that makes the page scroll sideways. */
async function accessibilityFaults(page) {
  await page.evaluate(axe.source);
  return page.evaluate(async () => {
    const { violations } = await window.axe.run({ resultTypes: ['violations'], preload: false });
    const serious = violations.filter(({ impact }) => impact === 'serious' || impact === 'critical');
    // A link in a sentence is exempt, and a card's title is covered by a target of the card's size.
    const targets = [...document.querySelectorAll('a:not(.prose a, h3 a), button, input, select, summary')];
    const small = targets.filter((target) => {
      const { width, height } = (
        target.closest('label.check, label:has([type=checkbox])') ?? target
      ).getBoundingClientRect();
      return width > 0 && Math.min(width, height) < 43.5;
    });
    return [
      ...serious.map(({ id, nodes }) => `${id}: ${nodes[0].html}`),
      ...small.map((target) => `too small: ${target.outerHTML.slice(0, 120)}`),
      ...(document.documentElement.scrollWidth > innerWidth ? ['the page scrolls sideways'] : []),
    ];
  });
}

/**
 * Checks that everyone can use this state of the page, on the narrowest phone. With SCREENSHOTS set to a folder, it also
 * saves the page at each width, in each scheme and in each language, for a person to look at.
 */
export async function inspect(page, name) {
  const before = page.viewportSize();
  await page.setViewportSize(NARROWEST);
  expect.soft(await accessibilityFaults(page), name).toEqual([]);
  if (process.env.SCREENSHOTS) await photograph(page, join(process.env.SCREENSHOTS, name));
  await page.setViewportSize(before);
}

async function photograph(page, path) {
  mkdirSync(dirname(path), { recursive: true });
  for (let language = 0; language < 2; language++) {
    const tag = (await page.evaluate(() => document.documentElement.lang)).slice(0, 2);
    for (const colorScheme of ['light', 'dark']) {
      await page.emulateMedia({ colorScheme });
      for (const viewport of [NARROWEST, PHONE, DESKTOP]) {
        await page.setViewportSize(viewport);
        await page.screenshot({ path: `${path}-${viewport.width}-${colorScheme}-${tag}.png`, fullPage: true });
      }
    }
    await page.locator('header button[lang]').dispatchEvent('click');
    await page.locator(`html:not([lang^=${tag}])`).waitFor();
  }
  await page.emulateMedia({ colorScheme: null });
}
