// One editor for each type of field in the schemas.
import { clamp } from '../camera/vector.js';
import { h, setChoices, setText } from './dom.js';
import { number, title } from './format.js';

/**
 * @typedef {object} Field
 * @property {string} path
 * @property {string} type
 * @property {any} [default]
 * @property {string} [doc]
 * @property {number} [min]
 * @property {number} [max]
 * @property {number} [step]
 * @property {string} [unit]
 * @property {string[]} [choices]
 * @property {Record<string, any>} [presets]
 */

/** @typedef {{element: HTMLElement, show: (value: any) => void}} Editor */
/** @typedef {(field: Field, label: string, change: (value: any) => void) => Editor} MakeEditor */

/** @type {Record<string, string>} */
const SYMBOLS = { degrees: '°', pixels: 'px', kelvins: 'K' };

/**
 * What is being typed stays, whatever it is told to show.
 * @param {string} label
 * @param {(text: string) => void} change
 */
function textBox(label, change) {
  const element = h('input', { 'aria-label': label, autocomplete: 'off' });
  let typing = false;
  element.addEventListener('input', () => (typing = true));
  element.addEventListener('blur', () => (typing = false));
  element.addEventListener('change', () => {
    typing = false;
    change(element.value);
  });
  /** @param {string | null} text */
  const show = (text) => {
    if (!typing) element.value = text ?? '';
  };
  return { element, show };
}

/**
 * Text that is no number is passed on as it is, for the daemon to refuse in its own words.
 * @type {(label: string, change: (value: number | string) => void) => Editor}
 */
function numberBox(label, change) {
  const box = textBox(label, (text) =>
    change(text.trim() && Number.isFinite(Number(text)) ? Number(text) : text),
  );
  box.element.className = 'number';
  box.element.addEventListener('focus', () => box.element.select());
  /** @param {number | string} value */
  const show = (value) => box.show(typeof value === 'number' ? number(value, 5) : value);
  return { element: box.element, show };
}

/**
 * Maps a slider's travel, 0 to 1, to values and back. A range that reaches far beyond the default
 * is cubic and ends at a useful size; larger values can be typed.
 * @param {Field} field
 * @returns {{to: (t: number) => number, from: (value: number) => number}}
 */
function sliderScale(field) {
  const [min, max] = [field.min ?? 0, field.max ?? 1];
  const reach = 20 * (Math.abs(field.default) || (field.unit === 'm' && min >= 0 ? 5 : 0.5));
  const wide = field.default !== undefined && field.unit !== 'degrees' && max > reach;
  const [low, high] = wide ? [Math.max(min, -reach), Math.max(reach, min + reach)] : [min, max];
  const power = wide && low >= 0 ? 3 : 1;
  const step = field.type === 'int' ? 1 : field.step;
  return {
    from: (value) => clamp((value - low) / (high - low || 1), 0, 1) ** (1 / power),
    to(t) {
      const offset = (high - low) * t ** power;
      const value = low + (step ? Math.round(offset / step) * step : offset);
      const digits = step
        ? 12
        : 3 + Math.max(0, Math.round(Math.log10(Math.abs(high) / (high - low))));
      return clamp(Number(value.toPrecision(Math.min(digits, 12))), min, max);
    },
  };
}

/** @type {MakeEditor} */
function slider(field, label, change) {
  const { to, from } = sliderScale(field);
  const box = numberBox(label, change);
  const steps =
    ((field.max ?? 1) - (field.min ?? 0)) / (field.type === 'int' ? 1 : field.step || 0);
  const step = steps >= 1 && steps <= 200 ? 1 / steps : 0.005;
  const range = h('input', { type: 'range', min: 0, max: 1, step });
  range.setAttribute('aria-label', `${label} slider`);
  range.addEventListener('input', () => change(to(range.valueAsNumber)));
  const unit = field.unit && h('span', 'unit', SYMBOLS[field.unit] ?? field.unit);
  return {
    element: h('div', 'editor', range, h('span', 'box', box.element, unit)),
    show(value) {
      box.show(value);
      if (typeof value !== 'number') return;
      if (to(range.valueAsNumber) !== value) range.valueAsNumber = from(value);
      range.setAttribute('aria-valuetext', number(value));
      range.style.setProperty('--filled', `${range.valueAsNumber * 100}%`);
    },
  };
}

/** @type {MakeEditor} */
function toggle(_field, label, change) {
  const element = h('input', { type: 'checkbox', role: 'switch', 'aria-label': label });
  element.addEventListener('change', () => change(element.checked));
  return { element, show: (value) => (element.checked = value) };
}

/** @type {MakeEditor} */
function choice(field, label, change) {
  const element = h('select', { 'aria-label': label });
  element.addEventListener('change', () => change(element.value));
  const choices = (field.choices ?? []).map((name) => [name, title(name)]);
  return { element, show: (value) => setChoices(element, choices, value) };
}

/** @type {(components: string) => MakeEditor} */
const vector = (components) => (_field, label, change) => {
  /** @type {(number | string)[]} */
  let current = [];
  const boxes = [...components].map((name, i) =>
    numberBox(`${label} ${name}`, (value) => change(current.with(i, value))),
  );
  return {
    element: h('div', 'editor', ...boxes.map(({ element }) => h('span', 'box', element))),
    show(value) {
      current = value;
      boxes.forEach((box, i) => box.show(value[i]));
    },
  };
};

/** @type {(linear: number) => number} */
const toSrgb = (c) => (c <= 0.0031308 ? 12.92 * c : 1.055 * c ** (1 / 2.4) - 0.055);
/** @type {(encoded: number) => number} */
const toLinear = (c) => (c <= 0.04045 ? c / 12.92 : ((c + 0.055) / 1.055) ** 2.4);

/**
 * The numbers are linear, and the picker is sRGB. A radiance above 1 keeps its brightness.
 * @type {(components: string) => MakeEditor}
 */
const color = (components) => (field, label, change) => {
  const numbers = vector(components)(field, label, change);
  const picker = h('input', { type: 'color', 'aria-label': `${label} picker` });
  /** @type {number[]} */
  let current = [];
  const peak = () => Math.max(1, ...current.slice(0, 3));
  picker.addEventListener('input', () => {
    const bytes = [1, 3, 5].map((at) => parseInt(picker.value.slice(at, at + 2), 16));
    const linear = bytes.map((byte) => Number((toLinear(byte / 255) * peak()).toPrecision(3)));
    change([...linear, ...current.slice(3)]);
  });
  numbers.element.prepend(picker);
  return {
    element: numbers.element,
    show(value) {
      numbers.show(value);
      if (!value.every(Number.isFinite)) return;
      current = value;
      const bytes = current
        .slice(0, 3)
        .map((c) => Math.round(255 * toSrgb(Math.max(c, 0) / peak())));
      picker.value = `#${bytes.map((byte) => byte.toString(16).padStart(2, '0')).join('')}`;
    },
  };
};

/**
 * Images come from a producer or `oriel load`, so only their size shows here.
 * @type {MakeEditor}
 */
function image() {
  const element = h('span', 'muted');
  return {
    element,
    show: (size) => setText(element, size ? `${size.width} × ${size.height}` : 'None'),
  };
}

/** @type {Record<string, MakeEditor>} */
export const EDITORS = {
  bool: toggle,
  int: slider,
  float: slider,
  enum: choice,
  vec2: vector('xy'),
  vec3: vector('xyz'),
  vec3d: vector('xyz'),
  rgb: color('rgb'),
  rgba: color('rgba'),
  texture: image,
  text: (_field, label, change) => textBox(label, change),
};
