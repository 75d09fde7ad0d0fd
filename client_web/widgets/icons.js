// Line icons on a grid of 20, each one SVG path.

/** @type {(x: number, y: number, r: number) => string} */
const circle = (x, y, r) => `M${x - r} ${y}a${r} ${r} 0 1 0 ${2 * r} 0a${r} ${r} 0 1 0 ${-2 * r} 0`;
const EYE = 'M2 10q3-5.5 8-5.5t8 5.5q-3 5.5-8 5.5T2 10z';
const FRAME = 'M3 7V3h4M13 3h4v4M17 13v4h-4M7 17H3v-4';
const WINDOW = 'M4 4h12l1 1v10l-1 1H4l-1-1V5z';

const PATHS = {
  logo: 'M4 18V9a6 6 0 0 1 12 0v9zM10 3v15M4 10.5h12',
  bookmark: 'M5.5 3h9v14L10 13.5 5.5 17z',
  camera: `M2.5 6.5h3.2L7.2 4h5.6l1.5 2.5h3.2V16h-15z${circle(10, 11, 2.7)}`,
  chart: 'M3 3v14h14M6 13l3-4.5 3 2.5 4.5-6',
  chevron: 'M8 5.5l4.5 4.5L8 14.5',
  chip: 'M5.5 5.5h9v9h-9zM8 2.5v3M12 2.5v3M8 14.5v3M12 14.5v3M2.5 8h3M2.5 12h3M14.5 8h3M14.5 12h3',
  close: 'M5 5l10 10M15 5L5 15',
  copy: 'M7 7h10v10H7zM13 4V3H3v10h1',
  cube: 'M10 2.5l6.5 3.7v7.6L10 17.5l-6.5-3.7V6.2zM3.5 6.2L10 10l6.5-3.8M10 10v7.5',
  eye: EYE + circle(10, 10, 2.2),
  eyeOff: `${EYE}M3.5 17L16.5 3`,
  fly: 'M17.5 2.5l-15 6 6 3 3 6zM8.5 11.5l9-9',
  follow: `${circle(10, 10, 5.5)}${circle(10, 10, 1)}M10 2v2.5M10 15.5V18M2 10h2.5M15.5 10H18`,
  frame: FRAME + circle(10, 10, 2.5),
  grid: 'M3 3h5.5v5.5H3zM11.5 3H17v5.5h-5.5zM3 11.5h5.5V17H3zM11.5 11.5H17V17h-5.5z',
  group: 'M4 16V4M4 16h12M4 16l7-7M2.5 5.5L4 4l1.5 1.5M14.5 14.5L16 16l-1.5 1.5',
  hand: 'M10 2.5v15M2.5 10h15M8 4.5l2-2 2 2M8 15.5l2 2 2-2M4.5 8l-2 2 2 2M15.5 8l2 2-2 2',
  help: `${circle(10, 10, 7.5)}M7.8 8a2.2 2.2 0 1 1 3.2 2q-1 .5-1 1.5M10 14v.01`,
  left: `${WINDOW}M8 4v12`,
  link: 'M8 12l4-4M9 5.5l1.2-1.2a3.9 3.9 0 0 1 5.5 5.5L14.5 11M11 14.5l-1.2 1.2a3.9 3.9 0 0 1-5.5-5.5L5.5 9',
  lock: 'M4.5 9h11v8h-11zM7 9V6a3 3 0 0 1 6 0v3',
  loop: 'M3.5 10V9a3 3 0 0 1 3-3h10M14 3.5L16.5 6 14 8.5M16.5 10v1a3 3 0 0 1-3 3h-10M6 11.5L3.5 14 6 16.5',
  ortho: 'M3 7h10v10H3zM3 7l4-4h10v10l-4 4M13 7l4-4',
  pause: 'M7 4.5v11M13 4.5v11',
  pencil: 'M3.5 16.5l.8-3.8L13.5 3.5l3 3-9.2 9.2zM11.5 5.5l3 3',
  play: 'M6 4l10 6-10 6z',
  plus: 'M10 4v12M4 10h12',
  pointer: 'M4.5 3l11.5 6.5-5 1.7-2.2 5.3z',
  pulse: 'M2 10h3.5L8 4l4 12 2.5-6H18',
  reset: 'M4 4v4h4M4.3 8A6 6 0 1 1 4.5 12.5',
  right: `${WINDOW}M12 4v12`,
  ruler: 'M2.5 13.5l11-11 4 4-11 11zM5.5 10.5L7.2 12.2M8.2 7.8l1.7 1.7M10.9 5.1l1.7 1.7',
  search: `${circle(9, 9, 5.5)}M13 13l4 4`,
  sliders: `M3 6h7M14 6h3M3 14h3M10 14h7${circle(12, 6, 2)}${circle(8, 14, 2)}`,
  sphere: `${circle(10, 10, 7.2)}M2.8 10a7.2 3 0 0 0 14.4 0`,
  cylinder: 'M4.5 5.5a5.5 2.5 0 0 0 11 0a5.5 2.5 0 0 0-11 0v9a5.5 2.5 0 0 0 11 0v-9',
  plane: 'M6 6.5h12l-4 7H2z',
  mesh: 'M10 3l7.5 13h-15zM6.2 9.5h7.6L10 16z',
  step: 'M4.5 4.5l8 5.5-8 5.5zM15.5 4.5v11',
  stepBack: 'M15.5 4.5l-8 5.5 8 5.5zM4.5 4.5v11',
  tree: 'M3 4.5h14M5 4.5v11h3M5 10h3M11 10h6M11 15.5h6',
  warning: 'M10 3l8 13.5H2zM10 8v4M10 14.3v.01',
};

/** @typedef {keyof typeof PATHS} IconName */

/**
 * @template {keyof SVGElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, string | number>} attributes
 * @param {(Node | string)[]} children
 */
export function svg(tag, attributes, ...children) {
  const element = document.createElementNS('http://www.w3.org/2000/svg', tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  element.append(...children);
  return element;
}

/** @param {IconName} name */
export function icon(name) {
  const attributes = { class: 'icon', viewBox: '0 0 20 20', 'aria-hidden': 'true' };
  return svg('svg', attributes, svg('path', { d: PATHS[name] }));
}
