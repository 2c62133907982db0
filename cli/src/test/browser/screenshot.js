// Remakes the picture of the dashboard that the docs show.
import { launchBrowser, makeChain } from './stage.js';

const chain = await makeChain({ orders: 18, rounds: 70_000 });
const browser = await launchBrowser();
try {
  await chain.start('health');
  for (const amount of ['250', '40', '975', '120', '66']) await chain.call('buy', amount);
  const page = await browser.newPage({
    viewport: { width: 1280, height: 836 },
    reducedMotion: 'reduce',
  });
  await page.goto(chain.url);
  await page.locator('#call .step').first().waitFor();
  await page.screenshot({ path: process.argv[2] });
} finally {
  await browser.close();
  await chain.remove();
}
