import { makeBank } from './bank.js';

export const buildRootObject = makeBank({ name: 'original', fee: () => 0 });
