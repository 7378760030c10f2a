// Draws the map of the simulation report: the path that a simulated reader took in one day, the places of stories, and
// the "regions" (geofences) that the phone was watching. The "horizon" is the region round the phone itself, whose exit
// wakes the app.
//
// A place that the reader passed has a verdict as its `kind`: "alerted", "withheld" (on purpose), "missed", or "brief"
// (passed too quickly to expect an alert). Colours are given by the names of variables in report.css, where each
// verdict has one. Of the others, "card" is the background of the page's panels, "land" is the map's background, and
// "ink" is for text. A shape's `r` is its radius in metres. If it has `rings`, they outline the polygons within
// that circle, and are drawn in its place.
//
// The globals below come from the report's other scripts: day.js, elements.js and map-labels.js.
/* global cssColor, layOutLabels, readerAt, regionsAt, resetCanvas */
/* exported MapPainter */

/** @typedef {{fill: number, outline: number}} Opacity */

/** How strongly each kind of circle or polygon is drawn. */
const OPACITIES = {
  otherPlace: { fill: 0.07, outline: 0.25 },
  passedPlace: { fill: 0.11, outline: 0.35 },
  selectedPlace: { fill: 0.2, outline: 1 },
  region: { fill: 0, outline: 0.75 },
  horizon: { fill: 0.04, outline: 1 },
};

/**
 * The places of each verdict are drawn over those of the one before, so that misses are on top.
 * @type {Verdict[]}
 */
const VERDICT_DRAWING_ORDER = ["brief", "withheld", "alerted", "missed"];

// Sizes, in pixels.
const MARKER_RADII = { alert: 3, place: 5, reader: 8 };
const LINE_WIDTHS = { shape: 1.25, markerBorder: 1.5, path: 3, textHalo: 3 };
const HORIZON_DASHES = [5, 6];
const LARGEST_GRID_SIDE = 140;
const FONT_SIZE = 12;
const CAPTION_INSET = 12;
/** Text looks centred on a line if its baseline is this far below it. */
const BASELINE_DROP = 4;

/** A diamond must reach further than a circle to look as large. */
const DIAMOND_ENLARGEMENT = 1.5;

const METERS_PER_KILOMETER = 1000;

/** Paints one frame of the report's map, over the streets or else on a plain grid. */
class MapPainter {
  #context;
  #viewport;

  /**
   * Clears the canvas.
   * @param {HTMLCanvasElement} canvas
   * @param {Viewport} viewport
   */
  constructor(canvas, viewport) {
    this.#viewport = viewport;
    this.#context = resetCanvas(canvas);
    this.#context.font = `${FONT_SIZE}px ${getComputedStyle(canvas).fontFamily}`;
    this.#context.lineJoin = "round";
    this.#context.lineCap = "round";
  }

  /**
   * Paints a day as it is at one time, from the lowest layer up.
   * @param {Day} day
   * @param {number} time In seconds after the day's start.
   * @param {PassedPlace | undefined} selectedPlace
   * @param {boolean} hasStreets Whether streets show under the canvas. A scale bar then takes the grid's place.
   */
  paint(day, time, selectedPlace, hasStreets) {
    const gridMeters = gridSpacingMeters(this.#viewport.pixelsPerMeter);
    if (!hasStreets) this.#drawGrid(gridMeters);
    this.#drawPlaces(day, selectedPlace);
    this.#drawRegions(regionsAt(day, time));
    this.#drawPath(day.path);

    // A small dot marks where the reader was at each alert.
    for (const alertTime of day.alerts) this.#drawMarker(readerAt(day, alertTime), "alerted", MARKER_RADII.alert);
    for (const place of day.passed) this.#drawMarker(place, place.kind, MARKER_RADII.place);
    // The reader's own dot has the colour of the regions.
    this.#drawMarker(readerAt(day, time), "region", MARKER_RADII.reader);

    this.#drawLabels(day.passed, selectedPlace);
    const caption = `${hasStreets ? "" : "Grid: "}${formatDistance(gridMeters)}. North is up.`;
    this.#drawText(caption, CAPTION_INSET, this.#viewport.height - CAPTION_INSET);
    if (hasStreets) this.#drawScaleBar(gridMeters);
  }

  /**
   * Draws a bar above the caption.
   * @param {number} meters
   */
  #drawScaleBar(meters) {
    const top = this.#viewport.height - CAPTION_INSET - FONT_SIZE - BASELINE_DROP;
    this.#context.fillStyle = cssColor("ink");
    this.#context.fillRect(CAPTION_INSET, top, meters * this.#viewport.pixelsPerMeter, LINE_WIDTHS.shape);
  }

  /** @param {number} spacingMeters */
  #drawGrid(spacingMeters) {
    const { width, height, pixelsPerMeter } = this.#viewport;
    const step = spacingMeters * pixelsPerMeter;
    const origin = this.#viewport.toPixel({ x: 0, y: 0 });
    this.#context.fillStyle = cssColor("grid");
    for (let x = origin.x % step; x < width; x += step) this.#context.fillRect(Math.round(x), 0, 1, height);
    for (let y = origin.y % step; y < height; y += step) this.#context.fillRect(0, Math.round(y), width, 1);
  }

  /**
   * @param {Day} day
   * @param {PassedPlace | undefined} selectedPlace
   */
  #drawPlaces(day, selectedPlace) {
    // Places that were not passed are drawn for context, in the same grey as brief ones.
    this.#drawShapes(day.others, "brief", OPACITIES.otherPlace);
    for (const verdict of VERDICT_DRAWING_ORDER) {
      const places = day.passed.filter((place) => place.kind === verdict);
      this.#drawShapes(places, verdict, OPACITIES.passedPlace);
    }
    if (selectedPlace) this.#drawShapes([selectedPlace], selectedPlace.kind, OPACITIES.selectedPlace);
  }

  /**
   * Draws the phone's geofences. The horizon, which is the one round the phone itself, is dashed.
   * @param {Region[]} regions
   */
  #drawRegions(regions) {
    const horizons = regions.filter((region) => region.role === "horizon");
    const others = regions.filter((region) => region.role !== "horizon");
    this.#drawShapes(others, "region", OPACITIES.region);
    this.#context.setLineDash(HORIZON_DASHES);
    this.#drawShapes(horizons, "region", OPACITIES.horizon);
    this.#context.setLineDash([]);
  }

  /**
   * @param {Shape[]} shapes
   * @param {string} colorName
   * @param {Opacity} opacity
   */
  #drawShapes(shapes, colorName, opacity) {
    const context = this.#context;
    context.fillStyle = cssColor(colorName);
    context.strokeStyle = cssColor(colorName);
    context.lineWidth = LINE_WIDTHS.shape;
    for (const shape of shapes) {
      const center = this.#viewport.toPixel(shape);
      const radius = shape.r * this.#viewport.pixelsPerMeter;
      if (!this.#viewport.contains(center, radius)) continue;

      context.beginPath();
      if (shape.rings) {
        for (const ring of shape.rings) this.#addRing(ring);
      } else {
        context.arc(center.x, center.y, radius, 0, 2 * Math.PI);
      }
      context.globalAlpha = opacity.fill;
      // By the even-odd rule, a ring inside another is a hole.
      context.fill("evenodd");
      context.globalAlpha = opacity.outline;
      context.stroke();
    }
    context.globalAlpha = 1;
  }

  /** @param {Point[]} ring */
  #addRing(ring) {
    const [first, ...rest] = ring.map((point) => this.#viewport.toPixel(point));
    this.#context.moveTo(first.x, first.y);
    for (const corner of rest) this.#context.lineTo(corner.x, corner.y);
    this.#context.closePath();
  }

  /** @param {PathPoint[]} path */
  #drawPath(path) {
    const context = this.#context;
    context.lineWidth = LINE_WIDTHS.path;
    for (const leg of splitByTravel(path)) {
      // Each way of travelling has a colour of its own name.
      context.strokeStyle = cssColor(leg[0].travel);
      context.beginPath();
      for (const point of leg) {
        const { x, y } = this.#viewport.toPixel(point);
        context.lineTo(x, y);
      }
      context.stroke();
    }
  }

  /**
   * Markers differ in shape as well as in colour, for people who cannot tell red from green.
   * @param {Point} point
   * @param {Verdict | "region"} kind It names the colour, and sets the shape: a square for "withheld", a diamond for
   *   "missed", and otherwise a circle.
   * @param {number} radius
   */
  #drawMarker(point, kind, radius) {
    const context = this.#context;
    const center = this.#viewport.toPixel(point);
    if (!this.#viewport.contains(center, radius)) return;

    context.beginPath();
    if (kind === "withheld") {
      this.#addSquare(center, radius);
    } else if (kind === "missed") {
      this.#addDiamond(center, radius);
    } else {
      context.arc(center.x, center.y, radius, 0, 2 * Math.PI);
    }
    context.closePath();

    context.fillStyle = cssColor(kind);
    context.strokeStyle = cssColor("card");
    context.lineWidth = LINE_WIDTHS.markerBorder;
    context.fill();
    context.stroke();
  }

  /**
   * @param {Pixel} center
   * @param {number} radius
   */
  #addSquare({ x, y }, radius) {
    // A square looks larger than a circle of the same width, so it is drawn a pixel narrower.
    const side = 2 * radius - 1;
    this.#context.rect(x - side / 2, y - side / 2, side, side);
  }

  /**
   * @param {Pixel} center
   * @param {number} radius
   */
  #addDiamond({ x, y }, radius) {
    const reach = DIAMOND_ENLARGEMENT * radius;
    this.#context.moveTo(x, y - reach);
    this.#context.lineTo(x + reach, y);
    this.#context.lineTo(x, y + reach);
    this.#context.lineTo(x - reach, y);
  }

  /**
   * @param {PassedPlace[]} places
   * @param {PassedPlace | undefined} selectedPlace
   */
  #drawLabels(places, selectedPlace) {
    const labels = layOutLabels(places, selectedPlace, this.#viewport, (text) => this.#context.measureText(text).width);
    for (const label of labels) this.#drawText(label.text, label.left, label.middle + BASELINE_DROP);
  }

  /**
   * Draws text with a halo in the colour of the map's background, so that it can be read over lines.
   * @param {string} text
   * @param {number} left
   * @param {number} baseline
   */
  #drawText(text, left, baseline) {
    const context = this.#context;
    context.fillStyle = cssColor("ink");
    context.strokeStyle = cssColor("land");
    context.lineWidth = LINE_WIDTHS.textHalo;
    context.strokeText(text, left, baseline);
    context.fillText(text, left, baseline);
  }
}

/**
 * The side of the grid's squares: the largest round length, such as 100, 200 or 500 m, that takes no more than
 * `LARGEST_GRID_SIDE` pixels.
 * @param {number} pixelsPerMeter
 */
function gridSpacingMeters(pixelsPerMeter) {
  const powerOfTen = 10 ** Math.floor(Math.log10(LARGEST_GRID_SIDE / pixelsPerMeter));
  const multiple = [5, 2].find((factor) => factor * powerOfTen * pixelsPerMeter <= LARGEST_GRID_SIDE);
  return powerOfTen * (multiple ?? 1);
}

/** @param {number} meters */
function formatDistance(meters) {
  return meters < METERS_PER_KILOMETER ? `${meters} m` : `${meters / METERS_PER_KILOMETER} km`;
}

/**
 * Cuts a path wherever the way of travelling changes. Each leg ends at the next one's first point.
 * @param {PathPoint[]} path
 */
function splitByTravel(path) {
  const legs = [];
  let legStart = 0;
  for (let index = 1; index < path.length; index++) {
    const isLastPoint = index === path.length - 1;
    if (isLastPoint || path[index].travel !== path[legStart].travel) {
      legs.push(path.slice(legStart, index + 1));
      legStart = index;
    }
  }
  return legs;
}
