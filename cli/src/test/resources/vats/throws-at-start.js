export function buildRootObject() {
  console.log('about to throw');
  throw Error('not today');
}
