// "What happened to my contract?", asked of a dev chain. The tests run in order, on one page.
import assert from 'node:assert/strict';
import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { after, before, test } from 'node:test';
import { makeHome, sourceOf } from './stage.js';
import { openViewer } from './viewer.js';

const { page, mishaps, close, shows, textOf, choose } = await openViewer();
const [dev, project] = [await makeHome(), await makeHome()];
const url = `http://${dev.addresses.api}/`;
const source = await readFile(sourceOf('workshop'), 'utf8');
const file = join(project.home, 'workshop.js');

const vatd = (words, ...more) => dev.vatd(words, ...more, '--grpc', dev.addresses.grpc);
const call = (...words) => vatd('tx call workshop --from alice', ...words);
const visit = place => page.goto(`${url}#?${place}`);

before(async () => {
  await writeFile(file, source);
  const options = ['--block-time=100ms', ...dev.listen(['api', 'grpc', 'rpc'])];
  await dev.serve(['dev', file, ...options], `${url}vatchain/v1/vats/workshop`);
  await visit('vat=workshop');
});

after(async () => {
  await close();
  await dev.remove();
  await project.remove();
});

test('a deployment is listed, with its sender', async () => {
  await shows('vat', /start\d+done/u);
  await choose('vat', 'start');
  await shows('call', /Senderagoric1\w+Transaction/u);
  await visit('vat=workshop');
});

test('a long error is whole, and the console runs forwards and follows its call', async () => {
  await assert.rejects(call('complain', '200'));
  await choose('calls', 'complain');
  await shows('call', `Error${'long '.repeat(200)}story`);
  await shows('console [aria-current=true]:has-text("first")', 'second line');
  assert.match(await textOf('console'), /first line\nsecond line[^]*Error: long/u);
  await visit('vat=workshop');
});

test('a save that does not bundle, or that loops, is the newest error', async () => {
  const newest = 'console li:last-child';
  await writeFile(file, `${source}\nconst = 1;`);
  await shows('vat', /Its last save failed: .*workshop\.js:\d+/u);
  await shows(newest, 'the save failed');
  await writeFile(file, `${source}\nfor (;;);`);
  await shows('vat', /Its last upgrade failed: .*computrons/u);
  await shows(newest, 'the upgrade failed');
  await writeFile(file, source);
  await shows('vat-head', 'incarnation 1');
  assert.doesNotMatch(await textOf('vat'), /Its last/u);
});

test('published children come in pages', async () => {
  await call('scatter', '105');
  await shows('published', 'Children 1 to 100');
  await choose('published', 'Next');
  await choose('published', 'n104');
  await page.reload();
  await shows('published', /published\.workshop\.n104.*104/u);
});

test('a vat shows its bills, and that it is paused', async () => {
  await vatd('tx authority set-params --from authority', '{"anyone_may_deploy": true}');
  await vatd('tx deploy tenant --from bob', sourceOf('workshop'));
  await visit('vat=tenant');
  await shows('vat', /\d+ubld of tenant, for about .*\d+ubld for work/u);
  await vatd('dev advance-time 3600d');
  await shows('vat', /It is paused.*vatd tx fund tenant/u);
  await shows('vats', /tenantv\d+ paused/u);
});

test('vats come in pages, and a long queue shows', async () => {
  const { vat } = await (await fetch(`${url}vatchain/v1/vats/workshop`)).json();
  await call('breed', vat.bundle_id, '100');
  await choose('vat-pages', 'Next');
  await choose('vats', 'workshop.c99');
  await shows('vat-head', 'workshop.c99');
  await choose('vat-pages', 'Previous');
  await call('swamp', '3000', '--gas', '3000000');
  await shows('vats tr:has-text("workshop.c0") td:nth-child(2)', /\d,\d{3}/u);
  await shows('figures', /Waiting\d,\d{3}/u);
});

test('an ended vat keeps its name, gives the reason, and leaves no call pending', async () => {
  const hanging = assert.rejects(call('hang'), /vat terminated/u);
  await visit('kind=pending');
  await choose('calls', 'hang');
  await shows('call-head', 'pending');
  await vatd('tx terminate workshop --from authority --reason retired');
  await hanging;
  await shows('call-head', 'rejected');
  await shows('call', 'Errorvat terminated');
  await shows('vat-head', /workshopv\d+ · ended/u);
  await shows('vat', /It ended in block [\d,]+: retired/u);
});

test('a call that is older than the timeline leaves it where it is', async () => {
  await visit('find=complain');
  const failed = Number(await page.locator('#calls tr:has-text("complain") td').nth(1).innerText());
  const height = async () => (await (await fetch(`${url}health`)).json()).height;
  while ((await height()) < failed + 320) await page.waitForTimeout(500);
  await choose('calls', 'complain');
  await shows('readout', 'older than the timeline');
});

test('nothing went wrong, and nothing came from elsewhere', () => {
  assert.deepEqual(mishaps, []);
});
