// Draws the streets under the simulation report's map, from pictures that are in the report's own file.
/* global elementById, resetCanvas */
/* exported StreetLayer */

/** A picture is made to be 256 pixels wide. If it would be much smaller, its names could not be read. */
const SMALLEST_PICTURE_PIXELS = 200;
/** Each picture is drawn this much too large, so that no seam shows between it and the next. */
const SEAM_PIXELS = 0.5;

/** The canvas of streets, which lies under that of the map. */
class StreetLayer {
  #canvas = /** @type {HTMLCanvasElement} */ (elementById("streets"));
  #images;

  /**
   * @param {string[]} addresses The pictures, as `data:` addresses.
   * @param {() => void} onLoad It is called once the pictures can be drawn.
   */
  constructor(addresses, onLoad) {
    this.#images = addresses.map((src) => Object.assign(new Image(), { src }));
    if (addresses.length === 0) return;
    Promise.allSettled(this.#images.map((image) => image.decode())).then(onLoad);
  }

  /**
   * The widest pictures come first, so that closer ones cover them wherever there are any.
   * @param {Day} day
   * @param {Viewport} viewport
   * @returns {boolean} Whether any picture is in view.
   */
  draw(day, viewport) {
    const context = resetCanvas(this.#canvas);
    context.imageSmoothingQuality = "high";
    let hasDrawn = false;
    for (const [index, corners] of day.streetCorners.entries()) {
      const [topLeft, topRight, bottomLeft] = corners.map((corner) => viewport.toPixel(corner));
      const across = { x: topRight.x - topLeft.x, y: topRight.y - topLeft.y };
      const down = { x: bottomLeft.x - topLeft.x, y: bottomLeft.y - topLeft.y };
      const side = Math.hypot(across.x, across.y);
      const center = { x: topRight.x + (down.x - across.x) / 2, y: topRight.y + (down.y - across.y) / 2 };
      const image = this.#images[index];
      const isLoaded = image.naturalWidth > 0;
      if (!isLoaded || side < SMALLEST_PICTURE_PIXELS || !viewport.contains(center, side / 2)) continue;

      context.save();
      // After this, the picture's place is the square from 0 to 1.
      context.transform(across.x, across.y, down.x, down.y, topLeft.x, topLeft.y);
      const seam = SEAM_PIXELS / side;
      context.drawImage(image, -seam, -seam, 1 + 2 * seam, 1 + 2 * seam);
      context.restore();
      hasDrawn = true;
    }
    return hasDrawn;
  }
}
