export function buildRootObject() {
  for (;;);
}
