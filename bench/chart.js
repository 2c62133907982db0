const COLOURS = ['#8b949e', '#c4cbd3', '#7cb7f5', '#0969da'];
const BAR = 16;
const LEFT = 90;
const WIDTH = 720;
const LONGEST = 440;

/**
 * Draws a group of bars for each workload, as SVG.
 *
 * @param {string[]} names the contenders
 * @param {{ workload: string, millis: number[] }[]} rows
 */
export const chart = (names, rows) => {
  const scale = LONGEST / Math.max(...rows.flatMap(row => row.millis));
  const group = (names.length + 1) * BAR;
  const shapes = rows.flatMap(({ workload, millis }, row) => [
    `<text x="10" y="${row * group + (group + BAR) / 2 + 4}" font-weight="bold">${workload}</text>`,
    ...millis.map((time, index) => {
      const [y, width] = [row * group + (index + 1) * BAR, Math.round(time * scale)];
      return (
        `<rect x="${LEFT}" y="${y}" width="${width}" height="${BAR - 2}" fill="${COLOURS[index]}"/>` +
        `<text x="${LEFT + width + 6}" y="${y + 11}">${(time / 1000).toFixed(1)} s ${names[index]}</text>`
      );
    }),
  ]);
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 ${WIDTH} ${rows.length * group + BAR}" font-family="sans-serif" font-size="12">`,
    '<rect width="100%" height="100%" fill="white"/>',
    ...shapes,
    '</svg>\n',
  ].join('\n');
};
