// The geometry of what is pressed by its outline and not by its box: the areas of image maps, and SVG shapes.

/** @typedef {{x: number, y: number}} Point */

const SVG_SHAPES = 'path, line, polyline, polygon, circle, ellipse, rect';
const MAX_SHAPES = 8;
/** Where along an outline to try, as shares of its length. */
const ALONG = [0.5, 0.25, 0.75, 0.4, 0.6, 0.1, 0.9, 0.33, 0.67, 0.17, 0.83, 0.03, 0.97];
/** How many points are tried along each side of a shape's box. */
const GRID = 16;
/** The thickness that a line is given, whose own box leaves out its stroke. */
const LINE_WIDTH = 2;

/**
 * The image that is drawn with a map, or with the map that an area is in.
 * @param {Element} element
 */
export function imageOf(element) {
  const map = element.closest('map');
  if (!map) return undefined;
  const root = /** @type {Document | ShadowRoot} */ (map.getRootNode());
  const usesMap = (/** @type {HTMLImageElement} */ { useMap }) =>
    [map.name, map.id].some((name) => name && useMap === `#${name}`);
  const images = /** @type {NodeListOf<HTMLImageElement>} */ (root.querySelectorAll('img[usemap]'));
  return [...images].find((image) => usesMap(image) && image.checkVisibility({ visibilityProperty: true }));
}

/**
 * The corners of an area on screen: those of a polygon, or else two opposite ones of its box.
 * @param {HTMLAreaElement} area
 * @param {HTMLImageElement} image
 * @returns {Point[]}
 */
function cornersOf({ shape, coords }, image) {
  const box = image.getBoundingClientRect();
  let numbers = (coords.match(/-?[\d.]+/g) ?? []).map(Number);
  const [x, y, radius] = numbers;
  if (/^default$/i.test(shape)) numbers = [0, 0, image.offsetWidth, image.offsetHeight];
  else if (/^circ/i.test(shape)) numbers = [x - radius, y - radius, x + radius, y + radius];
  else if (!/^poly/i.test(shape)) numbers = numbers.slice(0, 4);
  // Coordinates count CSS pixels whatever the size of the picture, so only a transform scales them.
  const scale = box.width / image.offsetWidth;
  return Array.from({ length: numbers.length >> 1 }, (_, index) => ({
    x: box.x + numbers[index * 2] * scale,
    y: box.y + numbers[index * 2 + 1] * scale,
  }));
}

/**
 * The box around the part of an area that lies on its image; none if no part does.
 * @param {HTMLAreaElement} area
 */
export function areaBox(area) {
  const image = imageOf(area);
  if (!image) return undefined;
  const [corners, bounds] = [cornersOf(area, image), image.getBoundingClientRect()];
  const [xs, ys] = [corners.map(({ x }) => x), corners.map(({ y }) => y)];
  const [left, top] = [Math.max(Math.min(...xs), bounds.left), Math.max(Math.min(...ys), bounds.top)];
  const [right, bottom] = [Math.min(Math.max(...xs), bounds.right), Math.min(Math.max(...ys), bounds.bottom)];
  return right > left && bottom > top ? new DOMRect(left, top, right - left, bottom - top) : undefined;
}

/**
 * `box`, made thick enough to count as drawn if it is that of a level or upright line in an SVG.
 * @param {Element} element
 * @param {DOMRect} box
 */
export function withStroke(element, box) {
  const isLine = Math.min(box.width, box.height) < LINE_WIDTH && Math.max(box.width, box.height) >= LINE_WIDTH;
  if (!isLine || !(element instanceof SVGGraphicsElement) || !element.ownerSVGElement) return box;
  const [width, height] = [Math.max(box.width, LINE_WIDTH), Math.max(box.height, LINE_WIDTH)];
  return new DOMRect(box.x - (width - box.width) / 2, box.y - (height - box.height) / 2, width, height);
}

/**
 * Points that may lie on a shape which fills little of its `box`, the likeliest first. None for other elements.
 * @param {Element} element
 * @param {DOMRect} box
 * @returns {Generator<Point>}
 */
export function* pointsOnShape(element, box) {
  if (element instanceof HTMLAreaElement) yield* pointsInPolygon(element);
  else if (element instanceof SVGGraphicsElement && element.ownerSVGElement) yield* pointsOnOutlines(element);
  else return;
  for (let cell = 0; cell < GRID * GRID; cell++) {
    const [across, down] = [((cell % GRID) + 0.5) / GRID, (Math.floor(cell / GRID) + 0.5) / GRID];
    yield { x: Math.floor(box.x + box.width * across), y: Math.floor(box.y + box.height * down) };
  }
}

/**
 * However thin a polygon is, the triangle at one of its corners lies within it.
 * @param {HTMLAreaElement} area
 */
function* pointsInPolygon(area) {
  const image = imageOf(area);
  const corners = image ? cornersOf(area, image) : [];
  for (const [index, b] of corners.entries()) {
    const [a, c] = [corners[(index + corners.length - 1) % corners.length], corners[(index + 1) % corners.length]];
    yield { x: Math.round((a.x + b.x + c.x) / 3), y: Math.round((a.y + b.y + c.y) / 3) };
  }
}

/** @param {SVGGraphicsElement} element */
function* pointsOnOutlines(element) {
  const shapes = [element, ...element.querySelectorAll(SVG_SHAPES)].filter((it) => it instanceof SVGGeometryElement);
  for (const shape of shapes.filter((it) => it.checkVisibility()).slice(0, MAX_SHAPES)) {
    const [length, matrix] = [shape.getTotalLength(), shape.getScreenCTM()];
    if (!length || !matrix) continue;
    for (const share of ALONG) {
      const { x, y } = shape.getPointAtLength(length * share).matrixTransform(matrix);
      yield { x: Math.round(x), y: Math.round(y) };
    }
  }
}
