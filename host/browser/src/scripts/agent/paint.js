// Reads the colours of what is drawn. Few steps name a colour, so captures leave them out.

import { sent } from './entries.js';
import { FLAGS } from './host.js';

const FIRST_STOP = /gradient\(.*?((?:rgba?|color|(?:ok)?l(?:ab|ch))\([^)]*\))/;

/** Gives any colour that CSS can write as `0xRRGGBBAA`. */
function colourReader() {
  const pixel = new OffscreenCanvas(1, 1).getContext('2d', { willReadFrequently: true });
  /** @type {Map<string, number>} */
  const known = new Map();
  return (/** @type {string} */ css) => {
    if (pixel && !known.has(css)) {
      pixel.clearRect(0, 0, 1, 1);
      // A value that is no colour, such as `none`, leaves the one before it.
      pixel.fillStyle = 'transparent';
      pixel.fillStyle = css;
      pixel.fillRect(0, 0, 1, 1);
      known.set(css, new DataView(pixel.getImageData(0, 0, 1, 1).data.buffer).getUint32(0));
    }
    return known.get(css) ?? 0;
  };
}

/** @returns {string} JSON: the id of each drawn element that the host has, with its background, text and border. */
export function paints() {
  const colour = colourReader();
  const drawn = [...sent.values()].filter(({ flags }) => !(flags & FLAGS.UNRENDERED));
  return JSON.stringify(
    drawn.map(({ id, element }) => {
      const style = getComputedStyle(element);
      const fill = FIRST_STOP.exec(style.backgroundImage)?.[1] ?? style.backgroundColor;
      const ink = element instanceof SVGElement && style.fill !== 'none' ? style.fill : style.color;
      const hasBorder = parseFloat(style.borderTopWidth) > 0 && parseFloat(style.borderBottomWidth) > 0;
      return [id, [colour(fill), colour(ink), hasBorder ? colour(style.borderTopColor) : 0]];
    }),
  );
}
