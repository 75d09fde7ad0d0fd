// The selected body: its name, pose and material.
import { subtract } from '../camera/vector.js';
import { button, emptyNote, fill, h, setPressed, setText, throttled } from '../widgets/dom.js';
import { count, fixed, number, title } from '../widgets/format.js';
import { changeDetector, watch } from '../widgets/signal.js';
import { namedForms } from './named_forms.js';

/** @import { Details } from '../link/messages.js' */
/** @import { Viewer } from '../viewer.js' */
/** @import { Signal } from '../widgets/signal.js' */

/** @type {(values: number[]) => string[]} */
const decimals = (values) => values.map((value) => fixed(value, 3));

/**
 * Degrees about the world's X, then Y, then Z, as in URDF.
 * @param {number[]} wxyz
 */
function rollPitchYaw([w, x, y, z]) {
  const roll = Math.atan2(2 * (w * x + y * z), 1 - 2 * (x * x + y * y));
  const pitch = Math.asin(Math.max(-1, Math.min(1, 2 * (w * y - z * x))));
  const yaw = Math.atan2(2 * (w * z + x * y), 1 - 2 * (y * y + z * z));
  return [roll, pitch, yaw].map((angle) => fixed((angle * 180) / Math.PI, 1));
}

/** @type {[string, (body: Details) => string[] | string | false | null][]} Rows that give nothing are hidden. */
const ROWS = [
  ['Position, m', (body) => decimals(body.xyz)],
  ['Roll, pitch, yaw, °', (body) => rollPitchYaw(body.wxyz)],
  ['Quaternion, wxyz', (body) => decimals(body.wxyz)],
  ['Scale', (body) => body.scale.some((factor) => factor !== 1) && decimals(body.scale)],
  ['Bounds, m', (body) => subtract(body.max, body.min).map((size) => number(size))],
  ['Colour', (body) => body.color && decimals(body.color)],
  [
    'Shape',
    (body) => title(body.kind) + (body.triangles ? `, ${count(body.triangles)} triangles` : ''),
  ],
  ['Material', (body) => body.material ?? 'Default'],
  ['Instance', (body) => body.count > 1 && `${body.index} of ${count(body.count)}`],
  ['Id', (body) => `${body.id}`],
  ['Label', (body) => body.label !== 0 && `${body.label}`],
  ['World', (body) => body.world !== null && `${body.world}`],
  ['Layer', (body) => body.layer],
  ['Producer', (body) => body.producer],
  ['State', (body) => body.diverged && 'Diverged: this is its last good pose'],
];

/** @param {Viewer} viewer */
function facts(viewer) {
  const rows = ROWS.map(([label, read]) => {
    const cell = h('dd', { 'aria-label': label });
    const element = h('div', {}, h('dt', {}, label), cell);
    const isNew = changeDetector();
    viewer.selected.listen((body) => {
      const value = body && read(body);
      // Rebuilding what is unchanged would undo the user's selection of its text.
      if (!isNew(value)) return;
      element.hidden = !value;
      element.className = Array.isArray(value) ? 'numbers' : '';
      fill(
        cell,
        ...(Array.isArray(value) ? value.map((text) => h('span', {}, text, ' ')) : [value]),
      );
    });
    return element;
  });
  return h('dl', 'facts', ...rows);
}

/**
 * @param {Viewer} viewer
 * @param {Signal<boolean>} shown
 */
export function inspectorPanel(viewer, shown) {
  const { selected, selection, scene, rig, hidden } = viewer;
  const refresh = throttled(100, viewer.readSelected);
  watch([shown, scene.state], () => shown.value && selection.value && refresh());

  const heading = h('h2', 'subject');
  const follow = button('follow', 'Follow', () => viewer.toggleFollow());
  const hide = button('eyeOff', 'Hide', () => viewer.toggleHidden(selected.value?.name ?? ''));
  const frame = button('frame', 'Frame', () => viewer.frameSelection());
  const body = h(
    'section',
    { class: 'section', 'aria-label': 'Selection' },
    heading,
    h('div', 'actions', frame, follow, hide),
    facts(viewer),
  );
  const nothing = emptyNote(
    'pointer',
    'Click a body, or a node in the tree, to see its pose and material.',
  );
  watch([selected, rig.follow, hidden], () => {
    body.hidden = !selected.value;
    nothing.hidden = !body.hidden;
    setText(heading, viewer.selectionName);
    setPressed(follow, viewer.followsSelection);
    setPressed(hide, hidden.value.includes(selected.value?.name ?? ''));
  });
  return h('div', {}, nothing, body, ...namedForms(viewer, shown));
}
