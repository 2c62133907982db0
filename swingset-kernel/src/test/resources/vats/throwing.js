export function buildRootObject() {
  throw Error('not today');
}
