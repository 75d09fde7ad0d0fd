// Numbers and names as people read them.

/**
 * With at most that many significant digits, but never rounding the whole part.
 * @type {(value: number, digits?: number) => string}
 */
export function number(value, digits = 4) {
  const size = Math.abs(value);
  if (size >= 1e9 || (size < 1e-4 && size > 0)) {
    return value.toExponential(digits - 1).replace(/\.?0+e/, 'e');
  }
  return String(size >= 10 ** digits ? Math.round(value) : Number(value.toPrecision(digits)));
}

/**
 * With a fixed count of decimals, and no minus sign on zero.
 * @type {(value: number, decimals: number) => string}
 */
export const fixed = (value, decimals) => value.toFixed(decimals).replace(/^-(?=[0.]*$)/, '');

/** @param {number} value */
export const count = (value) => value.toLocaleString('en-US');

/** @param {number} metres */
export function length(metres) {
  const size = Math.abs(metres);
  if (size >= 1e4) return `${fixed(metres / 1e3, 3)} km`;
  return size >= 0.1 ? `${fixed(metres, 3)} m` : `${fixed(metres * 1e3, 2)} mm`;
}

const ACRONYMS = /\b(aa|ao|fov|fxaa|hdr|id|ior|lod|lut|msaa|ssao|ssil|ssr|taa|uv)\b/g;

/**
 * "Depth of field" for `depth_of_field`.
 * @param {string} name
 */
export function title(name) {
  const words = name.replace(/[_.]/g, ' ').replace(ACRONYMS, (word) => word.toUpperCase());
  return words.charAt(0).toUpperCase() + words.slice(1);
}
