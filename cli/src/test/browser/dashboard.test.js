// The dashboard in a real browser, against a live node. The tests run in order, on one page.
import assert from 'node:assert/strict';
import { after, before, test } from 'node:test';
import { launchBrowser, makeChain } from './stage.js';

const PATIENCE_MILLIS = 60_000;
const MARKUP = '<img src=x onerror=alert(1)><b id=planted>bold</b>';

let chain;
let browser;
let page;
/** Exceptions, dialogs, breaches of the page's policy, and requests for anything elsewhere. */
const mishaps = [];

/** Waits until the element with this id shows this text. */
const shows = (id, text) => page.locator(`#${id}`).filter({ hasText: text }).waitFor();
const textOf = id => page.locator(`#${id}`).innerText();

/** Counts the timeline's pixels that have the colour of a variable in the style sheet. */
const pixelsOf = colour =>
  page.locator('#canvas').evaluate((canvas, name) => {
    const hex = canvas.computedStyleMap().get(name).toString().trim();
    const wanted = [1, 3, 5].map(at => parseInt(hex.slice(at, at + 2), 16));
    const { data } = canvas.getContext('2d').getImageData(0, 0, canvas.width, canvas.height);
    return data.filter((_, i) => i % 4 === 0 && wanted.every((part, j) => data[i + j] === part))
      .length;
  }, colour);

before(async () => {
  chain = await makeChain({ orders: 2, rounds: 5000 });
  browser = await launchBrowser();
  page = await browser.newPage({ viewport: { width: 1280, height: 860 }, reducedMotion: 'reduce' });
  page.setDefaultTimeout(PATIENCE_MILLIS);
  page.on('pageerror', error => mishaps.push(error));
  page.on('dialog', dialog => mishaps.push(dialog.message()));
  page.on('console', line => /Policy|Trusted/u.test(line.text()) && mishaps.push(line.text()));
  page.on('request', ask => {
    if (!ask.url().startsWith(chain.url) || ask.method() !== 'GET') mishaps.push(ask.url());
  });
});

after(async () => {
  await browser?.close();
  await chain?.remove();
});

test('a node without a block says what it waits for', async () => {
  await chain.start('metrics', '--with-comet=false');
  await page.goto(chain.url);
  await shows('notice', 'waits for CometBFT');
  await shows('quiet', 'once a block is committed');
  await shows('snapshots', 'no snapshot');
});

test('the page outlives its node, and takes up with the next', async () => {
  await chain.stop();
  await shows('status', 'Disconnected');
  await chain.start('health', '--snapshot-interval=8');
  await shows('status', 'Live');
  await shows('chain', 'market-1');
  assert.equal(await page.locator('#notice').isVisible(), false);
});

test('a call is followed from vat to vat', async () => {
  const price = await chain.call('buy', '250');
  await page.locator('#calls button', { hasText: 'buy(‹caller›,250)' }).click();
  await shows('pause', 'Resume');
  await page.locator('#call .step[aria-current=true]').waitFor();
  await shows('call-head', '7 steps in 4 vats · fulfilled');
  await shows('call', `Result ${price}`);
  const vats = await page.locator('#call .step b').allInnerTexts();
  const desk = vats[1];
  assert.deepEqual(vats, ['market', desk, 'oracle', desk, 'ledger', desk, 'market']);
  await page.getByRole('button', { name: 'Resume' }).click();
});

test("markup in a vat's log, messages and published data shows as text", async () => {
  await chain.call('announce', MARKUP);
  await page.locator('#vats button', { hasText: 'market' }).click();
  await page.locator('#calls button', { hasText: 'announce' }).click();
  for (const id of ['console', 'published', 'calls', 'call']) await shows(id, MARKUP);
  assert.equal(await page.locator('#planted, main img').count(), 0);
  await page.getByRole('button', { name: 'Resume' }).click();
});

test("markup is refused as a vat's name, and would show as text if it were not", async () => {
  await assert.rejects(chain.call('open', MARKUP), /the option name .* is not valid/u);

  // So the name has to be changed in the node's answers, on their way to the page.
  await page.route(/\?/u, async route => {
    const response = await route.fetch();
    const body = (await response.text()).replaceAll('"oracle"', JSON.stringify(MARKUP));
    await route.fulfill({ response, body });
  });
  await page.reload();
  await page.locator('#vats button', { hasText: MARKUP }).click();
  await page.locator('#calls button', { hasText: 'buy' }).click();
  for (const id of ['rows', 'vat-head', 'hashes', 'call']) await shows(id, MARKUP);
  assert.equal(await page.locator('#planted, main img').count(), 0);
  await page.unrouteAll({ behavior: 'wait' });
  await page.reload();
  await shows('rows', 'oracle');
});

test('the keyboard picks a step from the timeline', async () => {
  await page.locator('#canvas').press('ArrowLeft');
  await page.keyboard.press('ArrowUp');
  const readout = await textOf('readout');
  assert.match(readout, /\(v\d+\) · step \d+ · /u);
  await page.keyboard.press('Enter');
  const picked = await page.locator('#call .step[aria-current=true] b').innerText();
  assert.ok(readout.startsWith(picked), `${picked} in ${readout}`);
  await page.keyboard.press('Escape');
  await shows('pause', 'Pause');
});

test("a block's app hash opens into the hashes that the node reports", async () => {
  await page.locator('#blocks').hover();
  const block = page.locator('#blocks button').nth(1);
  await block.click();
  const height = await page.locator('#blocks [aria-current=true] button').innerText();
  const hashes = await (await fetch(`${chain.url}vatchain/v1/app_hash?height=${height}`)).json();
  for (const hash of [hashes.app_hash, hashes.kernel_hash, ...hashes.vats.map(vat => vat.hash)]) {
    await shows('hashes', hash);
  }
  await shows('snapshots', /Height \d+/u);
});

test('the timeline is drawn in both themes, and fits a phone', async () => {
  await page.getByRole('button', { name: 'Resume' }).click();
  for (const [colorScheme, width] of [
    ['dark', 360],
    ['light', 1280],
  ]) {
    await page.emulateMedia({ colorScheme });
    await page.setViewportSize({ width, height: 800 });
    const canvas = await page.locator('#canvas').elementHandle();
    await page.waitForFunction(it => it.width === it.clientWidth, canvas);
    assert.ok((await pixelsOf('--foreground')) + (await pixelsOf('--background')) > 0);
    assert.ok((await pixelsOf('--band')) > 0);
    assert.equal(await page.locator('html').evaluate(html => html.scrollWidth), width);
  }
});

test('nothing went wrong, and nothing came from elsewhere', () => {
  assert.deepEqual(mishaps, []);
});
