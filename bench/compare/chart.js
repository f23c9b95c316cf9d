// Draws the figures as bars. Each job has a scale of its own, on which its dearest tool fills the width.

import { TOOLS } from './tools.js';

const COLOURS = ['#0b7285', '#adb5bd', '#ced4da'];
const [WIDTH, LEFT, LONGEST, ROW] = [720, 130, 470, 18];

/**
 * @param {Record<string, import('../lib/figures.js').Figures>} byUnit
 * @returns {string} An SVG picture.
 */
export function chart(byUnit) {
  const names = Object.keys(TOOLS);
  const shapes = [];
  let y = 0;
  for (const [unit, figures] of Object.entries(byUnit)) {
    for (const [job, byTool] of Object.entries(figures)) {
      shapes.push(`<text x="12" y="${(y += ROW + 8)}" font-weight="bold">${job}</text>`);
      const dearest = Math.max(...names.map((name) => byTool[name]));
      for (const [index, name] of names.entries()) {
        const length = Math.max(Math.round((byTool[name] / dearest) * LONGEST), 1);
        shapes.push(
          `<text x="12" y="${(y += ROW)}">${name}</text>`,
          `<rect x="${LEFT}" y="${y - 11}" width="${length}" height="13" fill="${COLOURS[index]}"/>`,
          `<text x="${LEFT + length + 6}" y="${y}">${byTool[name].toLocaleString('en')} ${unit}</text>`,
        );
      }
    }
  }
  const frame = `xmlns="http://www.w3.org/2000/svg" width="${WIDTH}" height="${y + ROW}"`;
  const background = '<rect width="100%" height="100%" fill="white"/>';
  return `<svg ${frame} font-family="sans-serif" font-size="13">\n${[background, ...shapes].join('\n')}\n</svg>\n`;
}
