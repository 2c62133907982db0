// A headless Chromium to look at the dashboard with.
import { chromium } from 'playwright-core';
import { run } from './stage.js';

const PATIENCE_MILLIS = 60_000;

/** Opens a page in the Chromium on the PATH, or in the one that CHROMIUM names. */
export const openViewer = async (viewport = { width: 1280, height: 860 }) => {
  const browser = await chromium.launch({
    executablePath: process.env.CHROMIUM ?? (await run('sh', ['-c', 'command -v chromium'])),
    args: ['--disable-gpu', '--disable-quic'],
  });
  const page = await browser.newPage({ viewport, reducedMotion: 'reduce' });
  page.setDefaultTimeout(PATIENCE_MILLIS);

  /** Exceptions, dialogs, breaches of the page's policy, and requests for anything elsewhere. */
  const mishaps = [];
  page.on('pageerror', error => mishaps.push(error));
  page.on('dialog', dialog => mishaps.push(dialog.message()));
  page.on('console', line => /Policy|Trusted/u.test(line.text()) && mishaps.push(line.text()));
  page.on('request', ask => {
    const isOwn = ask.isNavigationRequest() || ask.url().startsWith(new URL('/', page.url()).href);
    if (!isOwn || ask.method() !== 'GET') mishaps.push(ask.url());
  });

  return {
    page,
    mishaps,
    close: () => browser.close(),
    /** Waits until the element with this id shows this text. */
    shows: (id, text) => page.locator(`#${id}`).filter({ hasText: text }).waitFor(),
    textOf: id => page.locator(`#${id}`).innerText(),
    /** Follows the first link with this text, and takes the pointer away so that lists go on. */
    async choose(id, text) {
      await page.mouse.move(0, 0);
      await page.locator(`#${id} a`, { hasText: text }).first().click();
      await page.mouse.move(0, 0);
    },
  };
};
