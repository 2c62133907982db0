// Node.js 20 lacks ArrayBuffer's `detached`, and SES would put in one that always says no. amaro
// then keeps using its WebAssembly's old memory once that has grown. SES defers to this one.

if (!('detached' in ArrayBuffer.prototype)) {
  Object.defineProperty(ArrayBuffer.prototype, 'detached', {
    configurable: true,
    /** @this {ArrayBuffer} */
    get() {
      try {
        new DataView(this);
        return false;
      } catch {
        return true;
      }
    },
  });
}
