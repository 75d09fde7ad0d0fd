// The world's axes as the camera sees them. Each end leads to the view from that side.
import { axes } from '../camera/orbit.js';
import { h, oncePerPaint } from '../widgets/dom.js';
import { svg } from '../widgets/icons.js';
import { watch } from '../widgets/signal.js';

/** @import { Viewer } from '../viewer.js' */

const ENDS = /** @type {const} */ ([
  ['Right', 0, 1],
  ['Left', 0, -1],
  ['Back', 1, 1],
  ['Front', 1, -1],
  ['Top', 2, 1],
  ['Bottom', 2, -1],
]);
const RADIUS = 28;

/** @param {Viewer} viewer */
export function gizmo({ rig, frame }) {
  const lines = [...'xyz'].map((name) => svg('line', { class: `axis-${name}` }));
  const buttons = ENDS.map(([side, axis, sign]) => {
    const props = {
      class: `axis-${'xyz'[axis]} ${sign > 0 ? 'positive' : ''}`,
      title: `${side} view`,
      'aria-label': `${side} view`,
      // The toolbar's menu has the same views for the keyboard.
      tabindex: -1,
      onclick: () => rig.lookFrom(side),
    };
    return h('button', props, sign > 0 && 'XYZ'[axis]);
  });
  const draw = oncePerPaint(() => {
    const { right, down, forward } = axes(rig.seen());
    lines.forEach((line, axis) => {
      line.setAttribute('x2', `${right[axis] * RADIUS}`);
      line.setAttribute('y2', `${down[axis] * RADIUS}`);
    });
    ENDS.forEach(([, axis, sign], i) => {
      const { style } = buttons[i];
      style.translate = `${sign * right[axis] * RADIUS}px ${sign * down[axis] * RADIUS}px`;
      style.zIndex = `${Math.round(100 - 99 * sign * forward[axis])}`;
    });
  });
  watch([rig.orbit], draw);
  frame.listen(() => rig.through.value && draw());
  return h('div', 'gizmo', svg('svg', { viewBox: '-42 -42 84 84' }, ...lines), ...buttons);
}
