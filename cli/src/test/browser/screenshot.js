// Remakes the picture of the dashboard that the docs show.
import { makeChain } from './stage.js';
import { openViewer } from './viewer.js';

const chain = await makeChain({ orders: 18, rounds: 70_000 });
const { page, close } = await openViewer({ width: 1280, height: 926 });
try {
  await chain.start('health');
  for (const amount of ['250', '40', '975', '120', '66']) await chain.call('buy', amount);
  await page.goto(chain.url);
  await page.locator('#call .step').first().waitFor();
  await page.screenshot({ path: process.argv[2] });
} finally {
  await close();
  await chain.remove();
}
