// A line plot on a canvas, with a legend that gives the latest values or those under the pointer.
import { clamp } from '../camera/vector.js';
import { fill, h, oncePerPaint, setText } from './dom.js';
import { number } from './format.js';

/** @typedef {{name: string, x: number[], y: number[]}} Series `x` ascends; a NaN in `y` is a gap. */

export const COLORS = ['#6cb6ff', '#f5a35c', '#6fd6a0', '#e98ac6', '#b79cff', '#e6d36a', '#5fd4dc'];
/** The left one grows with its labels. */
const MARGIN = { left: 40, right: 6, top: 6, bottom: 17 };

/**
 * Round values from `low` to `high`, at most about `most` of them.
 * @type {(low: number, high: number, most: number) => number[]}
 */
function ticks(low, high, most) {
  const rough = (high - low) / most;
  const decade = 10 ** Math.floor(Math.log10(rough));
  const step = decade * ([1, 2, 5].find((factor) => factor * decade >= rough) ?? 10);
  const first = Math.ceil(low / step);
  return Array.from({ length: Math.floor(high / step) - first + 1 }, (_, i) => (first + i) * step);
}

/**
 * A range that is wide enough to draw, even around one value or none.
 * @type {(low: number, high: number) => [number, number]}
 */
function widened(low, high) {
  if (!(high - low < Infinity && low <= high)) return [0, 1];
  if (high - low > Math.abs(high) * 1e-12) return [low, high];
  return high === 0 ? [0, 1] : [low - Math.abs(low) / 10, high + Math.abs(high) / 10];
}

/**
 * The significant digits that tell apart values which are a share of this range from each other.
 * @type {(low: number, high: number, share: number) => number}
 */
function digitsWithin(low, high, share) {
  const decade = (/** @type {number} */ size) => Math.floor(Math.log10(size));
  return 1 + decade(Math.max(-low, high)) - decade((high - low) * share);
}

/** @type {(value: number, digits: number) => string} */
function tickLabel(value, digits) {
  const size = Math.abs(value);
  if (size >= 1e9) return number(value, digits);
  if (size >= 1e6) return `${number(value / 1e6, digits)}M`;
  return size >= 1e4 ? `${number(value / 1e3, digits)}k` : number(value, digits);
}

/**
 * Times of many digits, as a calendar clock has, are counted from the first mark.
 * @type {(start: number, end: number, most: number) => {time: number, text: string}[]}
 */
function timeMarks(start, end, most) {
  const digits = digitsWithin(start, end, 1 / 5);
  return ticks(start, end, most).map((time, index, [first]) => {
    if (digits <= 6) return { time, text: `${number(time, digits)} s` };
    const text = index === 0 ? Number(time.toPrecision(digits)) : `+${number(time - first, 2)}`;
    return { time, text: `${text} s` };
  });
}

/**
 * Adds a line to the path, with only the extremes of the points that share a column of pixels.
 * @type {(path: CanvasPath, x: number[], y: number[]) => void}
 */
function trace(path, x, y) {
  for (let i = 0, end = 1; i < x.length; i = end++) {
    if (Number.isNaN(y[i])) continue;
    let [low, high] = [y[i], y[i]];
    for (; x[end] < x[i] + 1 && !Number.isNaN(y[end]); end++) {
      [low, high] = [Math.min(low, y[end]), Math.max(high, y[end])];
    }
    if (!Number.isFinite(y[i - 1])) path.moveTo(x[i], y[i]);
    path.lineTo(x[i], y[end - 1] < y[i] ? high : low);
    path.lineTo(x[end - 1], y[end - 1] < y[i] ? low : high);
  }
}

export class Plot {
  #canvas = h('canvas', { role: 'img' });
  #legend = h('div', 'legend');
  #headline = h('output', { 'aria-live': 'off' });
  #options;
  /** @type {Series[]} */
  #series = [];
  /** @type {HTMLElement[]} */
  #readouts = [];
  /** @type {number | null} CSS pixels from the canvas's left. */
  #pointer = null;
  #inSight = false;
  #redraw = oncePerPaint(() => this.#draw());

  /** @param {{title: string, unit?: string, digits?: number, fromZero?: boolean, window?: number}} options
   *   With `window`, it shows the last so many seconds, counted back from the newest. */
  constructor(options) {
    this.#options = options;
    const caption = h('figcaption', {}, h('span', {}, options.title), this.#headline);
    const label = { class: 'plot', 'aria-label': options.title };
    this.element = h('figure', label, caption, this.#canvas, this.#legend);
    this.#canvas.setAttribute('aria-label', `Plot of ${options.title}`);
    /** @param {number | null} x */
    const point = (x) => {
      this.#pointer = x;
      this.#redraw();
    };
    this.#canvas.addEventListener('pointermove', (event) => point(event.offsetX));
    this.#canvas.addEventListener('pointerleave', () => point(null));
    new ResizeObserver(this.#redraw).observe(this.#canvas);
    new IntersectionObserver((entries) => {
      this.#inSight = entries[entries.length - 1].isIntersecting;
      this.#redraw();
    }).observe(this.element);
  }

  /** @param {Series[]} series */
  show(series) {
    const names = (/** @type {Series[]} */ list) => list.map(({ name }) => name).join('\n');
    if (this.#readouts.length !== series.length || names(series) !== names(this.#series)) {
      this.#buildLegend(series);
    }
    this.#series = series;
    this.#redraw();
  }

  /** @param {Series[]} series */
  #buildLegend(series) {
    setText(this.#headline, '');
    if (series.length === 1 && !series[0].name) {
      this.#readouts = [this.#headline];
      fill(this.#legend);
      return;
    }
    this.#readouts = series.map(() => h('b'));
    const entries = series.map(({ name }, i) => {
      const swatch = h('i');
      swatch.style.background = COLORS[i % COLORS.length];
      return h('span', {}, swatch, h('span', 'name', name), this.#readouts[i]);
    });
    fill(this.#legend, ...entries);
  }

  #ranges() {
    let [x0, x1, y0, y1] = [Infinity, -Infinity, this.#options.fromZero ? 0 : Infinity, -Infinity];
    for (const { x, y } of this.#series) {
      if (x.length > 0) [x0, x1] = [Math.min(x0, x[0]), Math.max(x1, x[x.length - 1])];
      for (const value of y) {
        if (value < y0) y0 = value;
        if (value > y1) y1 = value;
      }
    }
    if (this.#options.window) x0 = x1 - this.#options.window;
    return [...widened(x0, x1), ...widened(y0, y1 + (y1 - y0) / 20)];
  }

  #draw() {
    if (!this.#inSight) return;
    const { clientWidth: width, clientHeight: height } = this.#canvas;
    const context = this.#canvas.getContext('2d');
    if (width === 0 || !context) return;
    this.#canvas.width = Math.round(width * devicePixelRatio);
    this.#canvas.height = Math.round(height * devicePixelRatio);
    context.scale(devicePixelRatio, devicePixelRatio);

    const [x0, x1, y0, y1] = this.#ranges();
    context.font = `10px ${getComputedStyle(this.#canvas).fontFamily}`;
    const widthOf = (/** @type {string} */ text) => context.measureText(text).width;
    const yLabel = (/** @type {number} */ y) => tickLabel(y, digitsWithin(y0, y1, 1 / 5));
    const levels = ticks(y0, y1, 5);
    const left = Math.max(MARGIN.left, ...levels.map((y) => widthOf(yLabel(y)) + 8));
    const [right, bottom] = [width - MARGIN.right, height - MARGIN.bottom];
    const toX = (/** @type {number} */ x) => left + ((x - x0) / (x1 - x0)) * (right - left);
    const toY = (/** @type {number} */ y) =>
      bottom - ((y - y0) / (y1 - y0)) * (bottom - MARGIN.top);

    context.textBaseline = 'middle';
    context.textAlign = 'right';
    for (const y of levels) {
      context.fillStyle = '#ffffff12';
      context.fillRect(left, Math.round(toY(y)), right - left, 1);
      context.fillStyle = '#8b93a1';
      context.fillText(yLabel(y), left - 6, toY(y));
    }
    context.textAlign = 'center';
    const origin = this.#options.window ? x1 : 0;
    const [start, end] = [x0 - origin, x1 - origin];
    const room = 8 + Math.max(...timeMarks(start, end, 5).map(({ text }) => widthOf(text)));
    for (const { time, text } of timeMarks(start, end, clamp((right - left) / room, 2.5, 5))) {
      const half = widthOf(text) / 2;
      context.fillText(text, clamp(toX(time + origin), half, width - half), height - 6);
    }

    const digits = this.#options.digits ?? Math.max(4, digitsWithin(y0, y1, 1 / 100));
    const pointer = this.#pointer ?? Infinity;
    const at = x0 + ((pointer - left) / (right - left)) * (x1 - x0);
    context.fillStyle = '#ffffff40';
    context.fillRect(Math.max(pointer, left), MARGIN.top, 1, bottom - MARGIN.top);
    context.lineWidth = 1.5;
    context.lineJoin = context.lineCap = 'round';
    this.#series.forEach(({ x, y }, index) => {
      context.strokeStyle = context.fillStyle = COLORS[index % COLORS.length];
      context.beginPath();
      trace(context, x.map(toX), y.map(toY));
      context.stroke();
      const shown = Math.max(
        x.findLastIndex((value) => value <= at),
        0,
      );
      context.beginPath();
      context.arc(toX(x[shown]), toY(y[shown]), 2.5, 0, 2 * Math.PI);
      context.fill();
      const text = `${number(y[shown] ?? NaN, digits)} ${this.#options.unit ?? ''}`.trim();
      setText(this.#readouts[index], Number.isFinite(y[shown]) ? text : '–');
    });
  }
}
