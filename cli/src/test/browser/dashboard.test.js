// The dashboard in a real browser, against a live node. The tests run in order, on one page.
import assert from 'node:assert/strict';
import { after, before, test } from 'node:test';
import { makeChain } from './stage.js';
import { openViewer } from './viewer.js';

const MARKUP = '<img src=x onerror=alert(1)><b id=planted>bold</b>';

const { page, mishaps, close, shows, textOf, choose } = await openViewer();
let chain;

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
});

after(async () => {
  await close();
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
  await choose('calls', 'buy(‹caller›,250)');
  await shows('pause', 'Resume');
  await shows('status', 'Paused');
  await shows('calls-held', 'Paused');
  await shows('call-head', '7 steps in 4 vats · fulfilled');
  await shows('call', `Result${price}`);
  const vats = await page.locator('#call .step b').allInnerTexts();
  const desk = vats[1];
  assert.deepEqual(vats, ['market', desk, 'oracle', desk, 'ledger', desk, 'market']);
  const facts = await textOf('call');
  assert.match(facts, /Sender\s+agoric1\w+\s+Transaction\s+[\dA-F]{64}\s/u);
  assert.match(facts, /Cost\s+[\d,]+ computrons/u);
});

test('each view has a URL, which reloading and Back keep to', async () => {
  await choose('vats', 'ledger');
  await page.reload();
  await shows('vat-head', 'ledger');
  await shows('vat', /Hash[\dA-F]{64}/u);
  await shows('deliveries', 'record(');
  await shows('call-head', 'market · buy');
  await page.goBack();
  await shows('vat-head', 'market');
  await page.goBack();
  await shows('status', 'Live');
});

test('calls can be searched, and the list says when it holds still', async () => {
  await page.locator('#find').fill('MARKET 250');
  await page.locator('#calls tbody:has(> tr:only-child)').hover();
  await shows('calls', 'buy(‹caller›,250)');
  await shows('calls-held', 'Held while you point');
  await page.locator('#find').fill('');
  await page.locator('#kind').selectOption('changes');
  await shows('calls', 'oraclestart');
  await page.locator('#kind').selectOption('');
  await page.mouse.move(0, 0);
});

test('selected text stays while the page goes on', async () => {
  await shows('console', 'filled');
  // In one turn of the page, since a refresh may replace the line until it is selected.
  await page.evaluate(
    "getSelection().selectAllChildren([...document.querySelectorAll('#console li')].at(-1))",
  );
  const selected = () => page.evaluate('getSelection().toString()');
  const before = await selected();
  assert.match(before, /filled 2 orders/u);
  await shows('selected', 'holds still');
  const opened = await textOf('block-head');
  await page
    .locator('#block-head')
    .filter({ hasNotText: opened.split('\n')[0] })
    .waitFor();
  assert.equal(await selected(), before);
  await page.evaluate('getSelection().removeAllRanges()');
});

test("markup in a vat's log, messages and published data shows as text", async () => {
  await chain.call('announce', MARKUP);
  await choose('calls', 'announce');
  for (const id of ['console', 'published', 'calls', 'call']) await shows(id, MARKUP);
  assert.equal(await page.locator('#planted, main img').count(), 0);
  await shows('console [aria-current=true]', MARKUP);
  await page.locator('#resume').click();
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
  await choose('calls', 'buy');
  await choose('vats', MARKUP);
  for (const id of ['rows', 'vat-head', 'hashes', 'call']) await shows(id, MARKUP);
  assert.equal(await page.locator('#planted, main img').count(), 0);
  await page.unrouteAll({ behavior: 'wait' });
  await page.goto(chain.url);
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
  const block = page.locator('#blocks a').nth(1);
  await block.click();
  await shows('blocks-held', 'Paused');
  const height = /block=(\d+)/u.exec(page.url())[1];
  const hashes = await (await fetch(`${chain.url}vatchain/v1/app_hash?height=${height}`)).json();
  for (const hash of [hashes.app_hash, hashes.kernel_hash, ...hashes.vats.map(vat => vat.hash)]) {
    await shows('hashes', hash);
  }
  await shows('snapshots', /Height \d+/u);
  await shows('validators', '100.0%');
});

test('the timeline is drawn in both themes, and fits a phone', async () => {
  await page.locator('#resume').click();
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
