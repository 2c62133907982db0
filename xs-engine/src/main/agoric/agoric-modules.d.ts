// What our two scripts use of packages that only a chain with Agoric's stack installs.

declare module '@agoric/vats/src/vat-bridge.js' {
  export function buildRootObject(
    powers: object,
    parameters: unknown,
    baggage: unknown,
  ): {
    makeBridgedChainStorageRoot: (...given: unknown[]) => Promise<object>;
    provideManagerForBridge: (bridge: object) => {
      register: (port: string, handler?: object) => object;
    };
  };
}

declare module '@agoric/deploy-script-support/src/extract-proposal.js' {
  export function extractCoreProposalBundles(
    proposals: unknown,
    directory: string,
    options: object,
  ): Promise<{ codeSteps: string[] }>;
}
