import { coins, type OfflineSigner } from '@cosmjs/proto-signing';
import { connect, type Plain, type SigningChain } from '@vatchain/client';
import type { Auction, Lot } from '../auction.ts';
import type { Deeds } from '../deeds.ts';
import { keplrSigner, mnemonicSigner } from './signers.ts';

const query = new URLSearchParams(location.search);
const rpc = query.get('rpc') ?? 'http://127.0.0.1:26657';
const rest = query.get('rest') ?? 'http://127.0.0.1:1317';

const find = (selector: string, within: ParentNode = document) =>
  within.querySelector(selector) as HTMLElement;

const ubld = (amount: string) => `${BigInt(amount).toLocaleString('en')} ubld`;
const short = (address: string) => `${address.slice(0, 11)}…${address.slice(-4)}`;

const notify = (text: string, failed = false) => {
  find('#notice').textContent = text;
  find('#notice').classList.toggle('failed', failed);
};
addEventListener('unhandledrejection', ({ reason }) => notify(reason.message, true));

const chain = await connect(rpc).catch(error => {
  notify(error.message, true);
  throw error;
});
let wallet: SigningChain | undefined;

const showAccount = async () => {
  if (!wallet) return;
  const { address } = wallet;
  const { amount } = await chain.cosmjs.getBalance(address, 'ubld');
  if (address === wallet.address) find('#account').textContent = `${address} has ${ubld(amount)}`;
};

const followPayments = async (recipient: string, after: number, signal: AbortSignal) => {
  const payments = chain.events('vat_pay', { vat: 'auction', recipient }, { after, signal });
  for await (const _payment of payments) await showAccount();
};

let session = new AbortController();

const signIn = async (signer: OfflineSigner) => {
  session.abort();
  session = new AbortController();
  wallet = await chain.withSigner(signer);
  void followPayments(wallet.address, await chain.cosmjs.getHeight(), session.signal);
  await showAccount();
};

const onSubmit = (form: HTMLElement, act: (fields: Record<string, string>) => Promise<void>) =>
  form.addEventListener('submit', async event => {
    event.preventDefault();
    const submitted = event.target as HTMLFormElement;
    await act(Object.fromEntries(new FormData(submitted)) as Record<string, string>);
    submitted.reset();
  });

const transact = async (done: string, call: (wallet: SigningChain) => Promise<unknown>) => {
  if (!wallet) throw Error('Sign in first.');
  notify('Waiting for the chain…');
  await call(wallet).finally(showAccount);
  notify(done);
};

const cardOf = (id: number) => {
  const shown = document.getElementById(`lot-${id}`);
  if (shown) return shown;
  const card = find('article', (find('#lot') as HTMLTemplateElement).content).cloneNode(true);
  const article = Object.assign(card as HTMLElement, { id: `lot-${id}` });
  onSubmit(find('form', article), ({ amount }) =>
    transact('Your bid leads.', wallet =>
      wallet.vat<Auction>('auction').call('bid', [id], { funds: coins(amount, 'ubld') }),
    ),
  );
  find('#lots').prepend(article);
  return article;
};

const standingOf = ({ leader, price, closed }: Plain<Lot>) => {
  if (!leader) return closed ? 'Not sold.' : `No bids yet. The reserve is ${ubld(price)}.`;
  return closed
    ? `Sold to ${short(leader.bidder)} for ${ubld(price)}.`
    : `${short(leader.bidder)} leads with ${ubld(leader.amount)}, and would pay ${ubld(price)}.`;
};

const showLot = (lot: Plain<Lot>) => {
  const card = cardOf(lot.id);
  const deadline = new Date(1000 * Number(lot.deadline)).toLocaleString();
  card.classList.toggle('closed', lot.closed);
  find('.title', card).textContent = lot.title;
  find('.deadline', card).textContent = `${lot.closed ? 'Closed' : 'Closes'} ${deadline}`;
  find('.standing', card).textContent = standingOf(lot);
};

const showDeed = (id: number, owner: string | null) => {
  if (owner) find('.deed', cardOf(id)).textContent = `${short(owner)} holds the deed.`;
};

onSubmit(find('#sign-in'), async ({ mnemonic }) => signIn(await mnemonicSigner(mnemonic)));
onSubmit(find('#sell'), ({ title, reserve, seconds }) =>
  transact('It is for sale.', wallet =>
    wallet.vat<Auction>('auction').call('sell', [title, Number(reserve), Number(seconds)]),
  ),
);
find('#use-keplr').onclick = async () =>
  signIn(await keplrSigner({ chainId: await chain.cosmjs.getChainId(), rpc, rest }));

// Read the present, and then follow from a height before it, so that nothing falls between.
const after = await chain.cosmjs.getHeight();
const deeds = chain.vat<Deeds>('deeds');

const followLots = async () => {
  for await (const { value } of chain.follow('published.auction', { after })) {
    if (value) showLot(JSON.parse(value));
  }
};

const followDeeds = async () => {
  for await (const { attributes } of deeds.events({ type: 'deed' }, { after })) {
    showDeed(Number(attributes.lot), attributes.owner);
  }
};

const start = async () => {
  for (const lot of (await chain.vat<Auction>('auction').read('lots')).reverse()) {
    showLot(lot);
    if (lot.closed) showDeed(lot.id, await deeds.read('ownerOf', [lot.id]));
  }
  await Promise.all([followLots(), followDeeds()]);
};
void start();
