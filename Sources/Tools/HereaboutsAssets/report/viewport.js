// The simulation report's map is a flat plane. A `Point` is on the ground, in metres east (`x`) and north (`y`). A
// `Pixel` is on the canvas, counted right and down from its top left corner.
// The report's scripts are joined into one, so `exported` tells ESLint that another file uses `Viewport`.
/* exported Viewport */

/** The limits of zooming, in pixels for each metre. */
const SMALLEST_SCALE = 0.00001;
const LARGEST_SCALE = 8;

/** When the map is fitted to a path, this is added to the path's width and to its height, as a margin. */
const FIT_EXTRA_METERS = 400;
/** The path and its margin then fill at most this share of the canvas's width and height. */
const FIT_SHARE_OF_CANVAS = 0.94;

/** A point that is nearer than this to the edge of the canvas counts as out of sight. */
const REVEAL_INSET_PIXELS = 30;

/** Which ground the report's map shows. It converts metres to pixels, and draws nothing. */
class Viewport {
  /** @type {Point} */
  center = { x: 0, y: 0 };
  pixelsPerMeter = 1;
  #canvas;

  /** @param {HTMLCanvasElement} canvas */
  constructor(canvas) {
    this.#canvas = canvas;
  }

  get width() {
    return this.#canvas.clientWidth;
  }

  get height() {
    return this.#canvas.clientHeight;
  }

  /**
   * Where a point is on the canvas. North is up, so `y` changes its sign.
   * @param {Point} point
   * @returns {Pixel}
   */
  toPixel(point) {
    return {
      x: this.width / 2 + (point.x - this.center.x) * this.pixelsPerMeter,
      y: this.height / 2 - (point.y - this.center.y) * this.pixelsPerMeter,
    };
  }

  /**
   * Whether a pixel is on the canvas.
   * @param {Pixel} pixel
   * @param {number} margin How many pixels beyond each edge still count. It may be negative.
   */
  contains({ x, y }, margin) {
    const isWithinWidth = -margin < x && x < this.width + margin;
    const isWithinHeight = -margin < y && y < this.height + margin;
    return isWithinWidth && isWithinHeight;
  }

  /**
   * Moves and zooms to show a whole path.
   * @param {Point[]} path
   */
  fit(path) {
    const eastings = rangeOf(path.map((point) => point.x));
    const northings = rangeOf(path.map((point) => point.y));
    this.center = { x: (eastings.min + eastings.max) / 2, y: (northings.min + northings.max) / 2 };

    const scaleForWidth = this.width / (eastings.max - eastings.min + FIT_EXTRA_METERS);
    const scaleForHeight = this.height / (northings.max - northings.min + FIT_EXTRA_METERS);
    this.pixelsPerMeter = FIT_SHARE_OF_CANVAS * Math.min(scaleForWidth, scaleForHeight);
  }

  /**
   * @param {number} factor More than 1 zooms in.
   * @param {Pixel} [anchor] The pixel whose ground stays where it is. By default, the middle of the canvas.
   */
  zoom(factor, anchor = { x: this.width / 2, y: this.height / 2 }) {
    const newScale = Math.min(Math.max(this.pixelsPerMeter * factor, SMALLEST_SCALE), LARGEST_SCALE);
    // After zooming in, each pixel covers this much less ground. The centre moves towards the anchor by that much for
    // each pixel between them, which keeps the same ground under the anchor.
    const lostMetersPerPixel = 1 / this.pixelsPerMeter - 1 / newScale;
    this.center = {
      x: this.center.x + (anchor.x - this.width / 2) * lostMetersPerPixel,
      y: this.center.y - (anchor.y - this.height / 2) * lostMetersPerPixel,
    };
    this.pixelsPerMeter = newScale;
  }

  /**
   * Moves the view over the ground.
   * @param {number} rightPixels
   * @param {number} downPixels
   */
  pan(rightPixels, downPixels) {
    this.center = {
      x: this.center.x + rightPixels / this.pixelsPerMeter,
      y: this.center.y - downPixels / this.pixelsPerMeter,
    };
  }

  /**
   * Centres the view on a point, but only if that is out of sight.
   * @param {Point} point
   */
  reveal(point) {
    if (!this.contains(this.toPixel(point), -REVEAL_INSET_PIXELS)) this.center = { x: point.x, y: point.y };
  }
}

/**
 * The least and the greatest of some numbers. A path may have more of them than `Math.min` can take at once.
 * @param {number[]} values
 */
function rangeOf(values) {
  let min = Infinity;
  let max = -Infinity;
  for (const value of values) {
    min = Math.min(min, value);
    max = Math.max(max, value);
  }
  return { min, max };
}
