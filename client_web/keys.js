// The keyboard, and the help that lists it.
import { flown, panned, turned, zoomed } from './camera/orbit.js';
import { h, iconButton } from './widgets/dom.js';

/** @import { Orbit } from './camera/orbit.js' */
/** @import { Rig } from './camera/rig.js' */

/**
 * @typedef {object} Shortcut
 * @property {string} keys As the help shows them.
 * @property {string} does
 * @property {Record<string, (shift: boolean) => unknown>} [on] By `key` in lower case, or by `code`.
 */

/** @type {(move: import('./camera/vector.js').Vec3) => Motion} */
const fly =
  ([x, y, z]) =>
  (orbit, seconds, shift) => {
    const way = seconds * (shift ? 3 : 0.8);
    return flown(orbit, [x * way, y * way, z * way]);
  };

/** @type {(x: number, y: number) => Motion} */
const swing = (x, y) => (orbit, seconds, shift) =>
  shift
    ? panned(orbit, [-x * seconds, y * seconds])
    : turned(orbit, 90 * x * seconds, 90 * y * seconds);

/** @type {(sign: number) => Motion} */
const zoom = (sign) => (orbit, seconds) => zoomed(orbit, Math.exp(1.5 * sign * seconds));

/** @typedef {(orbit: Orbit, seconds: number, shift: boolean) => Orbit} Motion */
/** @type {Partial<Record<string, Motion>>} Keys that act while they are held. Flying goes by their place. */
const MOTIONS = {
  KeyW: fly([0, 1, 0]),
  KeyS: fly([0, -1, 0]),
  KeyA: fly([-1, 0, 0]),
  KeyD: fly([1, 0, 0]),
  KeyQ: fly([0, 0, -1]),
  KeyE: fly([0, 0, 1]),
  ArrowLeft: swing(-1, 0),
  ArrowRight: swing(1, 0),
  ArrowUp: swing(0, 1),
  ArrowDown: swing(0, -1),
  '+': zoom(-1),
  '=': zoom(-1),
  '-': zoom(1),
};

/**
 * Whether the element that has the focus has its own use for the key.
 * @param {KeyboardEvent} event
 * @param {boolean} tabbed Whether the focus came by the keyboard. Space must not press again the
 *   button that was last clicked.
 */
function isTaken({ target, key, defaultPrevented, ctrlKey, metaKey, altKey }, tabbed) {
  if (defaultPrevented || ctrlKey || metaKey || altKey || !(target instanceof Element)) return true;
  if (target.closest('dialog, input:not([type=checkbox], [type=range])')) return true;
  if (key === 'Escape') return document.querySelector(':popover-open') !== null;
  if (key === ' ') return tabbed && target.matches('input, select, button');
  return /^(Arrow|Home)/.test(key) && target.matches('select, [type=range]');
}

/**
 * @param {Rig} rig
 * @param {Shortcut[]} shortcuts
 */
export function attachKeys(rig, shortcuts) {
  const actions = new Map(shortcuts.flatMap(({ on }) => Object.entries(on ?? {})));
  /** @type {Map<string, Motion>} By `code`, which is the same when the key comes up. */
  const held = new Map();
  let [shift, tabbed, last, timer] = [false, true, 0, 0];

  function advance() {
    const now = performance.now();
    const seconds = Math.min((now - last) / 1000, 0.1);
    last = now;
    for (const motion of held.values()) rig.move((orbit) => motion(orbit, seconds, shift));
    timer = held.size > 0 ? requestAnimationFrame(advance) : 0;
  }

  window.addEventListener('keydown', (event) => {
    shift = event.shiftKey;
    // macOS sends no key-up for what is released under Command.
    if (event.metaKey) held.clear();
    tabbed ||= event.key === 'Tab';
    if (isTaken(event, tabbed)) return;
    const motion = MOTIONS[event.code] ?? MOTIONS[event.key];
    const action = actions.get(event.key.toLowerCase()) ?? actions.get(event.code);
    if (!motion && !action) return;
    event.preventDefault();
    // Any key would otherwise light the focus ring of the button that was last clicked.
    if (!tabbed && event.target instanceof HTMLButtonElement) event.target.blur();
    if (motion) held.set(event.code, motion);
    else if (!event.repeat || '.,'.includes(event.key)) action?.(shift);
    if (motion && !timer) {
      last = performance.now() - 16;
      advance();
    }
  });
  window.addEventListener('keyup', (event) => {
    shift = event.shiftKey;
    held.delete(event.code);
  });
  window.addEventListener('pointerdown', () => (tabbed = false));
  window.addEventListener('blur', () => held.clear());
}

/** @param {Record<string, Shortcut[]>} groups */
export function helpDialog(groups) {
  const columns = Object.entries(groups).map(([name, shortcuts]) => {
    const rows = shortcuts.map(({ keys, does }) => {
      const caps = keys.split(', ').map((key) => h('kbd', {}, key));
      return h('div', {}, h('dt', {}, does), h('dd', {}, ...caps));
    });
    return h('section', {}, h('h3', {}, name), h('dl', {}, ...rows));
  });
  const close = iconButton('close', 'Close', () => dialog.close());
  const content = h(
    'div',
    {},
    h('header', {}, h('h2', {}, 'Controls'), close),
    h('div', 'columns', ...columns),
  );
  const dialog = h('dialog', { class: 'help', 'aria-label': 'Controls' }, content);
  dialog.addEventListener('click', ({ target }) => target === dialog && dialog.close());
  return dialog;
}
