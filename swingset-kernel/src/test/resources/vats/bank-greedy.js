import { makeBank } from './bank.js';

export const buildRootObject = makeBank({ name: 'greedy', fee: amount => (amount > 10 ? 1 : 0) });
