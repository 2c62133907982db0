/**
 * Reads `--rounds` and `--peer-rounds`, or exits if either is no count.
 *
 * @param {Record<string, unknown>} options from the command line
 */
export const readRounds = options => {
  const rounds = Number(options.rounds ?? 3);
  const peerRounds = Number(options['peer-rounds'] ?? rounds);
  if ([rounds, peerRounds].some(count => !Number.isInteger(count) || count < 1)) {
    console.error('A count of rounds is a whole number, 1 or more.');
    process.exit(2);
  }
  return { rounds, peerRounds: Math.min(rounds, peerRounds) };
};
