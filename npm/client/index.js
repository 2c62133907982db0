export { connect } from './chain.js';
export { chainInfo } from './keplr.js';
export { callAuthorization, createAminoConverters, registryTypes } from './messages.js';
export { Rejection } from './transactions.js';
