// The vat in which Zoe runs a contract.
export { buildRootObject } from '@agoric/zoe/contractFacet.js';
