// What the types must refuse. tsc fails if one of these lines is accepted.
import { E, Far } from '@endo/far';
import type { SigningChain } from '@vatchain/client';
import type { Caller, Chain, Remote } from '@vatchain/types';
import type { makeBoard } from './board.js';

export const inAVat = async (chain: Remote<Chain>) => {
  // @ts-expect-error The chain is remote.
  chain.getAddress();
  // @ts-expect-error A published method takes the caller first.
  await E(chain).publish(Far('A', { add: (n: number) => n + 1 }));
  // @ts-expect-error There is no such method.
  await E(chain).publish(Far('A', { buy: (_caller: Caller) => {} }), { payable: ['by'] });
  await E(chain).publish(Far('A', { buy: (_caller: Caller) => {} }), { ibcPayable: ['buy'] });
  // @ts-expect-error There is no such method.
  await E(chain).publish(Far('A', { buy: (_caller: Caller) => {} }), { ibcPayable: ['by'] });
  // @ts-expect-error Time is a bigint.
  await E(E(chain).getTimer()).delay(5);
};

export const inAPage = async (wallet: SigningChain) => {
  const board = wallet.vat<ReturnType<typeof makeBoard>>('board');
  // @ts-expect-error It needs its text.
  await board.call('post');
  // @ts-expect-error There is no such method.
  await board.read('pots');
  // @ts-expect-error A bigint arrives as a string.
  (await board.call('post', ['x'])).number satisfies bigint;
};
