/** How a promise settles, in full. Each kernel numbers its vats in its own way. */
export const outcomeOf = promise =>
  promise.then(
    value => `gives ${value}`,
    reason => `rejects ${reason}`.replace(/"v\d+"/, '"VAT"'),
  );

export const outcomesOf = promises => Promise.all(promises.map(outcomeOf));

/** The outcomes of named promises, in the order in which they settle. */
export const orderOf = async promises => {
  const heard = [];
  await Promise.all(
    Object.entries(promises).map(async ([name, promise]) => {
      const outcome = await outcomeOf(promise);
      heard.push(`${name} ${outcome}`);
    }),
  );
  return heard;
};
