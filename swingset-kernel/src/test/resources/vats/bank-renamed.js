import { makeBank } from './bank.js';

export const buildRootObject = makeBank({ name: 'renamed', fee: () => 0 });
