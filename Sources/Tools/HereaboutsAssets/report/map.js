// The simulation report shows one "day" at a time: the path that a simulated reader took, and the places of stories
// that they passed. A day lists those places in `passed`. A place's `x` and `y` are its centre, in metres east and
// north, and `r` is its radius in metres. Every `time` is in seconds after the day's start.
/* global MapPainter, readerAt, StreetLayer, Viewport */
/* exported DayMap */

/** A press that moves further than this is a drag, and selects nothing. */
const DRAG_THRESHOLD_PIXELS = 5;
/** A place that is drawn smaller than this can still be clicked from this far away. */
const SMALLEST_CLICK_RADIUS_PIXELS = 12;

/** Turning the wheel by this many pixels zooms by a factor of e, about 2.7. */
const WHEEL_ZOOM_PIXELS = 400;
const KEY_ZOOM_FACTOR = 1.5;
const KEY_PAN_PIXELS = 60;

/**
 * "=" zooms in too, since on many keyboards it is the "+" key without Shift.
 * @type {Record<string, number | undefined>}
 */
const ZOOM_FACTORS_BY_KEY = { "+": KEY_ZOOM_FACTOR, "=": KEY_ZOOM_FACTOR, "-": 1 / KEY_ZOOM_FACTOR };

/** @type {Record<string, {right: number, down: number} | undefined>} */
const PAN_STEPS_BY_KEY = {
  ArrowLeft: { right: -KEY_PAN_PIXELS, down: 0 },
  ArrowRight: { right: KEY_PAN_PIXELS, down: 0 },
  ArrowUp: { right: 0, down: -KEY_PAN_PIXELS },
  ArrowDown: { right: 0, down: KEY_PAN_PIXELS },
};

/** Selecting a place zooms in until its radius is this many pixels. It never zooms out. */
const SELECTED_RADIUS_PIXELS = 20;
/** For a small place that zoom stops at this scale, so that the surroundings stay in view. */
const CLOSEST_SELECTION_PIXELS_PER_METER = 0.2;

/** The report's map of one simulated day. It handles the mouse and the keys, and has `MapPainter` draw it. */
class DayMap {
  #day;
  /** The moment that is shown, in seconds after the day's start. */
  #time = 0;
  /** @type {PassedPlace | undefined} */
  #selectedPlace;

  #canvas;
  #viewport;
  #streets;
  #onPlaceClicked;
  /** Where the pointer last was while it was pressed, and how far it has moved since the press. */
  #lastPointer = { x: 0, y: 0 };
  #draggedPixels = 0;

  /**
   * @param {HTMLCanvasElement} canvas
   * @param {Day} day
   * @param {(place: PassedPlace) => void} onPlaceClicked
   * @param {string[]} streetImages
   */
  constructor(canvas, day, onPlaceClicked, streetImages) {
    this.#canvas = canvas;
    this.#day = day;
    this.#viewport = new Viewport(canvas);
    this.#streets = new StreetLayer(streetImages, () => this.draw());
    this.#onPlaceClicked = onPlaceClicked;

    canvas.addEventListener("pointerdown", (event) => this.#startDrag(event));
    canvas.addEventListener("pointermove", (event) => this.#continueDrag(event));
    canvas.addEventListener("click", (event) => this.#handleClick(event));
    canvas.addEventListener("wheel", (event) => this.#handleWheel(event));
    canvas.addEventListener("keydown", (event) => this.#handleKey(event));
  }

  /**
   * Shows the whole of another day, with no place selected.
   * @param {Day} day
   */
  showDay(day) {
    this.#day = day;
    this.#selectedPlace = undefined;
    this.fitPath();
  }

  /**
   * Shows where the reader is at a time, and the geofences (circles) that their phone is watching then.
   * @param {number} time
   */
  showTime(time) {
    this.#time = time;
    this.draw();
  }

  /**
   * Brings into view where the reader is at a time. This does not draw the map again, which the caller must do.
   * @param {number} time
   */
  revealReaderAt(time) {
    this.#viewport.reveal(readerAt(this.#day, time));
  }

  /**
   * Highlights a place, and brings it into view. This does not draw the map again, which the caller must do.
   * @param {PassedPlace} place
   */
  selectPlace(place) {
    this.#selectedPlace = place;
    const scaleForPlace = Math.min(SELECTED_RADIUS_PIXELS / place.r, CLOSEST_SELECTION_PIXELS_PER_METER);
    this.#viewport.pixelsPerMeter = Math.max(this.#viewport.pixelsPerMeter, scaleForPlace);
    this.#viewport.reveal(place);
  }

  /** Moves and zooms the map to show the whole of the day's path. */
  fitPath() {
    this.#viewport.fit(this.#day.path);
    this.draw();
  }

  /**
   * @param {number} factor More than 1 zooms in.
   * @param {Pixel} [anchor] The pixel around which the map grows or shrinks. By default, the middle of the map.
   */
  zoom(factor, anchor) {
    this.#viewport.zoom(factor, anchor);
    this.draw();
  }

  draw() {
    const hasStreets = this.#streets.draw(this.#day, this.#viewport);
    const painter = new MapPainter(this.#canvas, this.#viewport);
    painter.paint(this.#day, this.#time, this.#selectedPlace, hasStreets);
  }

  /** @param {PointerEvent} event */
  #startDrag(event) {
    this.#lastPointer = { x: event.clientX, y: event.clientY };
    this.#draggedPixels = 0;
    this.#canvas.setPointerCapture(event.pointerId);
  }

  /** @param {PointerEvent} event */
  #continueDrag(event) {
    const isDragging = event.isPrimary && this.#canvas.hasPointerCapture(event.pointerId);
    if (!isDragging) return;
    // The map follows the pointer, so the view moves the other way.
    const right = this.#lastPointer.x - event.clientX;
    const down = this.#lastPointer.y - event.clientY;
    this.#lastPointer = { x: event.clientX, y: event.clientY };
    this.#draggedPixels += Math.hypot(right, down);
    this.#viewport.pan(right, down);
    this.draw();
  }

  /** @param {MouseEvent} event */
  #handleClick(event) {
    if (this.#draggedPixels >= DRAG_THRESHOLD_PIXELS) return;
    const place = this.#placeAt({ x: event.offsetX, y: event.offsetY });
    if (place) this.#onPlaceClicked(place);
  }

  /**
   * Of the passed places that cover a pixel, the one whose centre is nearest.
   * @param {Pixel} pixel
   */
  #placeAt(pixel) {
    let nearestPlace;
    let nearestDistance = Infinity;
    for (const place of this.#day.passed) {
      const center = this.#viewport.toPixel(place);
      const distance = Math.hypot(center.x - pixel.x, center.y - pixel.y);
      const clickRadius = Math.max(place.r * this.#viewport.pixelsPerMeter, SMALLEST_CLICK_RADIUS_PIXELS);
      if (distance <= clickRadius && distance < nearestDistance) {
        nearestPlace = place;
        nearestDistance = distance;
      }
    }
    return nearestPlace;
  }

  /** @param {WheelEvent} event */
  #handleWheel(event) {
    event.preventDefault();
    const factor = Math.exp(-event.deltaY / WHEEL_ZOOM_PIXELS);
    this.zoom(factor, { x: event.offsetX, y: event.offsetY });
  }

  /** @param {KeyboardEvent} event */
  #handleKey(event) {
    const zoomFactor = ZOOM_FACTORS_BY_KEY[event.key];
    if (zoomFactor) this.zoom(zoomFactor);

    const panStep = PAN_STEPS_BY_KEY[event.key];
    if (panStep) {
      // The arrow keys would otherwise scroll the page too.
      event.preventDefault();
      this.#viewport.pan(panStep.right, panStep.down);
      this.draw();
    }
  }
}
