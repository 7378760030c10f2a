"use strict";
/* exported PathMap, colour, sharpContext */

/**
 * @typedef {{x: number, y: number}} Point Metres east and north.
 * @typedef {Point & {r: number, rings?: Point[][]}} Shape
 * @typedef {Point & {t: number, travel: string}} PathPoint
 * @typedef {Shape & {t: number, title: string, blurb: string, kind: string, why: string}} Passed
 * @typedef {Shape & {role: string, from: number, to?: number}} Region
 * @typedef {object} Day
 * @property {string} name
 * @property {string} zone
 * @property {number} start Seconds since 1970.
 * @property {number} seconds
 * @property {number[]} offsets Seconds ahead of UTC, hour by hour.
 * @property {PathPoint[]} path
 * @property {Passed[]} passed
 * @property {Shape[]} others
 * @property {number[]} alerts
 * @property {Region[]} regions
 */

/** @param {string} name A variable of the style sheet. */
function colour(name) {
  return getComputedStyle(document.documentElement).getPropertyValue(`--${name}`);
}

/**
 * Clears a canvas, and sizes it to the screen's pixels.
 * @param {HTMLCanvasElement} canvas
 */
function sharpContext(canvas) {
  canvas.width = canvas.clientWidth * devicePixelRatio;
  canvas.height = canvas.clientHeight * devicePixelRatio;
  const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  context.scale(devicePixelRatio, devicePixelRatio);
  return context;
}

/** One day on a plain grid. There is no base map, since the page may fetch nothing. */
class PathMap {
  /**
   * @param {HTMLCanvasElement} canvas
   * @param {Day} day
   * @param {(place: Passed) => void} onPick
   */
  constructor(canvas, day, onPick) {
    this.canvas = canvas;
    this.day = day;
    this.time = 0;
    /** @type {Passed | null} */
    this.chosen = null;
    this.center = { x: 0, y: 0 };
    /** Pixels a metre. */
    this.scale = 1;
    this.pen = sharpContext(canvas);
    this.listen(onPick);
  }

  /** The regions that the system holds at the map's time. */
  get regions() {
    return this.day.regions.filter((region) => region.from <= this.time && this.time < (region.to ?? Infinity));
  }

  /**
   * @param {number} time
   * @returns {PathPoint}
   */
  readerAt(time) {
    const path = this.day.path;
    let [low, high] = [0, path.length - 1];
    while (high - low > 1) {
      const middle = (low + high) >> 1;
      [low, high] = path[middle].t <= time ? [middle, high] : [low, middle];
    }
    const [from, to] = [path[low], path[high]];
    const share = Math.min((time - from.t) / (to.t - from.t || 1), 1);
    return { ...from, x: from.x + (to.x - from.x) * share, y: from.y + (to.y - from.y) * share };
  }

  fit() {
    const extent = (/** @type {"x" | "y"} */ axis) =>
      this.day.path.reduce(([low, high], at) => [Math.min(low, at[axis]), Math.max(high, at[axis])], [Infinity, -Infinity]);
    const [[west, east], [south, north]] = [extent("x"), extent("y")];
    this.center = { x: (west + east) / 2, y: (south + north) / 2 };
    this.scale = 0.94 * Math.min(this.canvas.clientWidth / (east - west + 400), this.canvas.clientHeight / (north - south + 400));
    this.draw();
  }

  /**
   * @param {number} factor
   * @param {Point} [fixed] The pixel that stays put, from the middle of the canvas.
   */
  zoom(factor, fixed = { x: 0, y: 0 }) {
    const scale = Math.min(Math.max(this.scale * factor, 1e-5), 8);
    const shift = 1 / this.scale - 1 / scale;
    this.center = { x: this.center.x + fixed.x * shift, y: this.center.y - fixed.y * shift };
    this.scale = scale;
    this.draw();
  }

  /**
   * @param {number} right Pixels.
   * @param {number} down
   */
  pan(right, down) {
    this.center = { x: this.center.x + right / this.scale, y: this.center.y - down / this.scale };
    this.draw();
  }

  /**
   * Moves the map only if the point is out of sight.
   * @param {Point} point
   */
  reveal(point) {
    if (!this.shows(this.pixel(point), -30)) this.center = { x: point.x, y: point.y };
  }

  /** @param {(place: Passed) => void} onPick */
  listen(onPick) {
    const canvas = this.canvas;
    let [dragged, last] = [0, { x: 0, y: 0 }];
    canvas.onpointerdown = (event) => {
      [dragged, last] = [0, { x: event.clientX, y: event.clientY }];
      canvas.setPointerCapture(event.pointerId);
    };
    canvas.onpointermove = (event) => {
      if (!event.isPrimary || !canvas.hasPointerCapture(event.pointerId)) return;
      dragged += Math.hypot(last.x - event.clientX, last.y - event.clientY);
      this.pan(last.x - event.clientX, last.y - event.clientY);
      last = { x: event.clientX, y: event.clientY };
    };
    canvas.onclick = (event) => {
      const gap = (/** @type {Passed} */ place) => Math.hypot(this.pixel(place).x - event.offsetX, this.pixel(place).y - event.offsetY);
      const hits = this.day.passed.filter((place) => gap(place) <= Math.max(place.r * this.scale, 12));
      if (dragged < 5 && hits.length > 0) onPick(hits.sort((a, b) => gap(a) - gap(b))[0]);
    };
    canvas.onwheel = (event) => {
      event.preventDefault();
      this.zoom(Math.exp(-event.deltaY / 400), { x: event.offsetX - canvas.clientWidth / 2, y: event.offsetY - canvas.clientHeight / 2 });
    };
    canvas.onkeydown = (event) => {
      const step = { ArrowLeft: [-60, 0], ArrowRight: [60, 0], ArrowUp: [0, -60], ArrowDown: [0, 60] }[event.key];
      const factor = { "+": 1.5, "=": 1.5, "-": 1 / 1.5 }[event.key];
      if (step) this.pan(step[0], step[1]);
      if (factor) this.zoom(factor);
      if (step) event.preventDefault();
    };
  }

  /** @param {Point} point */
  pixel(point) {
    return {
      x: this.canvas.clientWidth / 2 + (point.x - this.center.x) * this.scale,
      y: this.canvas.clientHeight / 2 - (point.y - this.center.y) * this.scale,
    };
  }

  /**
   * @param {Point} pixel
   * @param {number} margin
   */
  shows({ x, y }, margin) {
    return x > -margin && y > -margin && x < this.canvas.clientWidth + margin && y < this.canvas.clientHeight + margin;
  }

  draw() {
    this.pen = sharpContext(this.canvas);
    this.pen.font = `12px ${getComputedStyle(this.canvas).fontFamily}`;
    this.pen.lineJoin = this.pen.lineCap = "round";
    const gridMeters = this.drawGrid();
    this.drawShapes(this.day.others, "brief", 0.07, 0.25);
    for (const kind of ["brief", "withheld", "alerted", "missed"]) {
      this.drawShapes(this.day.passed.filter((place) => place.kind === kind), kind, 0.11, 0.35);
    }
    if (this.chosen) this.drawShapes([this.chosen], this.chosen.kind, 0.2, 1);
    this.drawShapes(this.regions.filter((region) => region.role !== "horizon"), "region", 0, 0.75);
    this.pen.setLineDash([5, 6]);
    this.drawShapes(this.regions.filter((region) => region.role === "horizon"), "region", 0.04, 1);
    this.pen.setLineDash([]);
    this.drawPath();
    for (const time of this.day.alerts) this.drawMark(this.readerAt(time), "alerted", 3);
    for (const place of this.day.passed) this.drawMark(place, place.kind, 5);
    this.drawMark(this.readerAt(this.time), "region", 8);
    this.drawLabels();
    this.drawText(`Grid: ${gridMeters < 1000 ? `${gridMeters} m` : `${gridMeters / 1000} km`}. North is up.`, 12, this.canvas.clientHeight - 12);
  }

  drawGrid() {
    const [pen, width, height] = [this.pen, this.canvas.clientWidth, this.canvas.clientHeight];
    const power = 10 ** Math.floor(Math.log10(140 / this.scale));
    const meters = power * ([5, 2].find((factor) => factor * power * this.scale <= 140) ?? 1);
    const [step, origin] = [meters * this.scale, this.pixel({ x: 0, y: 0 })];
    pen.fillStyle = colour("grid");
    for (let x = origin.x % step; x < width; x += step) pen.fillRect(Math.round(x), 0, 1, height);
    for (let y = origin.y % step; y < height; y += step) pen.fillRect(0, Math.round(y), width, 1);
    return meters;
  }

  /**
   * @param {Shape[]} shapes
   * @param {string} hue
   * @param {number} fill Opacity.
   * @param {number} edge Opacity.
   */
  drawShapes(shapes, hue, fill, edge) {
    const pen = this.pen;
    pen.fillStyle = pen.strokeStyle = colour(hue);
    pen.lineWidth = 1.25;
    for (const shape of shapes) {
      const [center, radius] = [this.pixel(shape), shape.r * this.scale];
      if (!this.shows(center, radius)) continue;
      pen.beginPath();
      if (!shape.rings) pen.arc(center.x, center.y, radius, 0, 2 * Math.PI);
      for (const ring of shape.rings ?? []) {
        ring.map((point) => this.pixel(point)).forEach(({ x, y }, index) => (index ? pen.lineTo(x, y) : pen.moveTo(x, y)));
        pen.closePath();
      }
      pen.globalAlpha = fill;
      pen.fill("evenodd");
      pen.globalAlpha = edge;
      pen.stroke();
    }
    pen.globalAlpha = 1;
  }

  drawPath() {
    const [pen, path] = [this.pen, this.day.path];
    pen.lineWidth = 3;
    for (let index = 0; index < path.length - 1; ) {
      const travel = path[index].travel;
      pen.strokeStyle = colour(travel);
      pen.beginPath();
      for (; index < path.length; index += 1) {
        const { x, y } = this.pixel(path[index]);
        pen.lineTo(x, y);
        if (path[index].travel !== travel) break;
      }
      pen.stroke();
    }
  }

  /**
   * Shapes differ as well as colours, for readers who cannot tell red from green.
   * @param {Point} point
   * @param {string} kind
   * @param {number} size
   */
  drawMark(point, kind, size) {
    const [pen, { x, y }] = [this.pen, this.pixel(point)];
    if (!this.shows({ x, y }, size)) return;
    pen.beginPath();
    if (kind === "withheld") pen.rect(x - size + 0.5, y - size + 0.5, 2 * size - 1, 2 * size - 1);
    else if (kind === "missed") for (const [dx, dy] of [[0, -1], [1, 0], [0, 1], [-1, 0]]) pen.lineTo(x + 1.5 * size * dx, y + 1.5 * size * dy);
    else pen.arc(x, y, size, 0, 2 * Math.PI);
    pen.closePath();
    [pen.fillStyle, pen.strokeStyle, pen.lineWidth] = [colour(kind), colour("card"), 1.5];
    pen.fill();
    pen.stroke();
  }

  /** Labels as many places as fit without overlap, the chosen one and the misses first. */
  drawLabels() {
    const rank = (/** @type {Passed} */ place) => (place === this.chosen ? 0 : place.kind === "missed" ? 1 : 2);
    const inView = this.day.passed.filter((place) => this.shows(this.pixel(place), 0));
    const taken = inView.map((place) => ({ x: this.pixel(place).x - 4, y: this.pixel(place).y, width: 8, height: 11 }));
    for (const place of inView.sort((a, b) => rank(a) - rank(b)).slice(0, 80)) {
      const text = place.title.length > 30 ? `${place.title.slice(0, 29)}…` : place.title;
      const [{ x, y }, width] = [this.pixel(place), this.pen.measureText(text).width];
      const spots = [[x + 9, y], [x - 9 - width, y], [x + 4, y - 14], [x - 4 - width, y + 14]];
      const free = spots.find(([left, middle]) =>
        left > 0 && left + width < this.canvas.clientWidth &&
        taken.every((box) => left > box.x + box.width || left + width < box.x || Math.abs(middle - box.y) >= box.height));
      const [left, middle] = free ?? spots[0];
      if (!free && place !== this.chosen) continue;
      taken.push({ x: left, y: middle, width, height: 15 });
      this.drawText(text, left, middle + 4);
    }
  }

  /**
   * @param {string} text
   * @param {number} x
   * @param {number} y
   */
  drawText(text, x, y) {
    [this.pen.fillStyle, this.pen.strokeStyle, this.pen.lineWidth] = [colour("ink"), colour("land"), 3];
    this.pen.strokeText(text, x, y);
    this.pen.fillText(text, x, y);
  }
}
