// Agoric's bridge vat, on a bridge that is an ordinary object. It uses the device's answer only as
// the result of an async method, so a promise serves as well. It also drops the result of what
// comes in, which the host needs, so that way in is our own.
import { buildRootObject as buildAgoricRoot } from '@agoric/vats/src/vat-bridge.js';
import { makeDurableZone } from '@agoric/zone/durable.js';
import { E, Far } from '@endo/far';

/**
 * @typedef {object} Bridge
 * @property {(port: string, message: unknown) => unknown} callOutbound
 * @property {(handler: object) => void} registerInboundHandler
 */
/** @typedef {{ register: (port: string, handler?: object) => object }} Manager */

/** @param {Bridge} bridge */
const asDevice = bridge =>
  harden({
    callOutbound: (/** @type {string} */ port, /** @type {unknown} */ message) =>
      E(bridge).callOutbound(port, message),
    registerInboundHandler() {},
    unregisterInboundHandler() {},
  });

/**
 * @param {object} powers
 * @param {unknown} parameters
 * @param {Parameters<typeof makeDurableZone>[0]} baggage
 */
export const buildRootObject = (powers, parameters, baggage) => {
  const agoricRoot = buildAgoricRoot(harden({ ...powers, D: asDevice }), parameters, baggage);
  const zone = makeDurableZone(baggage).subZone('Vatchain');
  const ports = zone.mapStore('ports');

  const handler = zone.exo('InboundHandler', undefined, {
    inbound: (/** @type {string} */ port, /** @type {unknown} */ action) =>
      ports.get(port).fromBridge(action),
  });
  const makeManager = zone.exoClass(
    'BridgeManager',
    undefined,
    (/** @type {Manager} */ agoricManager) => ({ agoricManager }),
    {
      /** @param {string} port @param {object} [portHandler] */
      register(port, portHandler) {
        const scoped = this.state.agoricManager.register(port, portHandler);
        ports.init(port, scoped);
        return scoped;
      },
    },
  );

  return Far('root', {
    makeBridgedChainStorageRoot: agoricRoot.makeBridgedChainStorageRoot,
    provideManagerForBridge: (/** @type {Bridge} */ bridge) =>
      zone.makeOnce('manager', () => {
        void E(bridge).registerInboundHandler(handler);
        return makeManager(agoricRoot.provideManagerForBridge(bridge));
      }),
  });
};
