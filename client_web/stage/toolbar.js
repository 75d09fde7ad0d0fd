// The tools that float over the picture.
import { SIDES } from '../camera/orbit.js';
import { GRID_SIZES } from '../viewer.js';
import { h, iconButton, setChoices, setPressed, setText } from '../widgets/dom.js';
import { EDITORS } from '../widgets/field_editors.js';
import { count, title } from '../widgets/format.js';
import { attachPopover, menuItem } from '../widgets/popover.js';
import { watch } from '../widgets/signal.js';

/** @import { Viewer } from '../viewer.js' */
/** @import { Stage } from './stage.js' */

const SIDE_KEYS = { Front: '1', Back: '⇧1', Right: '3', Left: '⇧3', Top: '7', Bottom: '⇧7' };
const CHANNEL = 'debug.view';

/** @type {(label: string, ...children: HTMLElement[]) => HTMLElement} */
const group = (label, ...children) =>
  h('div', { class: 'tool-group', role: 'group', 'aria-label': label }, ...children);

/** @param {Viewer} viewer */
function tools({ tool, canEdit, scene }) {
  const buttons = {
    select: iconButton('pointer', 'Select', () => (tool.value = 'select'), 'Esc'),
    ruler: iconButton('ruler', 'Measure', () => (tool.value = 'ruler'), 'R'),
    drag: iconButton('hand', 'Drag a body', () => (tool.value = 'drag'), 'Ctrl + drag'),
  };
  watch([tool, canEdit, scene.steerable], () => {
    buttons.drag.hidden = !canEdit.value || !scene.steerable.value;
    if (buttons.drag.hidden && tool.value === 'drag') tool.value = 'select';
    for (const [name, button] of Object.entries(buttons)) setPressed(button, name === tool.value);
  });
  return group('Tools', ...Object.values(buttons));
}

/** @param {Viewer} viewer */
function cameraTools(viewer) {
  const { rig, flying } = viewer;
  const fly = iconButton('fly', 'Fly', () => (flying.value = !flying.value), 'V');
  const follow = iconButton('follow', 'Follow the selection', () => viewer.toggleFollow(), 'T');
  const field = { path: 'fov', type: 'int', min: 5, max: 120, unit: 'degrees' };
  const fov = EDITORS.int(field, 'Field of view', (degrees) => {
    if (degrees >= field.min && degrees <= field.max) rig.move((o) => ({ ...o, fov: degrees }));
    fov.show(rig.orbit.value.fov);
  });
  const views = attachPopover(
    iconButton('ortho', 'Views', () => fov.show(rig.orbit.value.fov)),
    (close) => [
      .../** @type {(keyof typeof SIDES)[]} */ (Object.keys(SIDES)).map((side) =>
        menuItem(side, SIDE_KEYS[side], () => {
          rig.lookFrom(side);
          close();
        }),
      ),
      h('hr'),
      menuItem(rig.orbit.value.ortho ? 'Perspective' : 'Orthographic', '5', () => {
        rig.move((orbit) => ({ ...orbit, ortho: !orbit.ortho }));
        close();
      }),
      h('h2', {}, 'Field of view'),
      fov.element,
    ],
  );
  watch([flying, rig.follow, viewer.selection], () => {
    setPressed(fly, flying.value);
    setPressed(follow, !!rig.follow.value);
    follow.disabled = !rig.follow.value && !viewer.selection.value;
  });
  const frame = iconButton('frame', 'Frame', () => viewer.frameSelection(), 'F');
  return group('Camera', frame, follow, fly, views);
}

/** @type {(viewer: Viewer, stage: Stage) => HTMLElement} */
function channelPicker({ scene, overrides }, stage) {
  const select = h('select', { 'aria-label': 'What the picture shows' });
  const element = group('Channel', select);
  let inherited = '';
  select.addEventListener('change', () => {
    stage.override(CHANNEL, select.value === inherited ? null : select.value);
  });
  watch([scene.fields, scene.settings, overrides], () => {
    const field = scene.fields.value.settings.find(({ path }) => path === CHANNEL);
    element.hidden = !field;
    if (!field) return;
    inherited = scene.settings.value[CHANNEL] ?? field.default;
    const label = (/** @type {string} */ name) => (name === field.default ? 'Colour' : title(name));
    const choices = (field.choices ?? []).map((name) => [name, label(name)]);
    setChoices(select, choices, overrides.value[CHANNEL] ?? inherited);
  });
  return element;
}

/** @param {Viewer} viewer */
function worldPicker(viewer) {
  const { world, grid, scene } = viewer;
  const input = h('input', { type: 'number', min: 0, class: 'number', 'aria-label': 'World' });
  const total = h('span', 'muted');
  /** @param {number} wanted */
  const choose = (wanted) => {
    const last = scene.summary.value.worlds - viewer.worlds.length;
    world.value = Math.max(0, Math.min(Math.round(wanted) || 0, last));
    input.valueAsNumber = viewer.worlds[0];
  };
  input.addEventListener('change', () => choose(input.valueAsNumber));
  const page = (/** @type {number} */ by) => choose(viewer.worlds[0] + by * viewer.worlds.length);
  const previous = iconButton('chevron', 'Previous world', () => page(-1));
  const next = iconButton('chevron', 'Next world', () => page(1));
  previous.classList.add('mirrored');
  const layout = attachPopover(
    iconButton('grid', 'Worlds side by side', () => {}, 'G'),
    (close) =>
      [1, ...GRID_SIZES].map((size) =>
        menuItem(size === 1 ? 'One world' : `Up to ${size} worlds`, '', () => {
          grid.value = size;
          close();
        }),
      ),
  );
  const element = group('Worlds', previous, input, total, next, layout);
  watch([world, grid, scene.summary], () => {
    const [{ worlds }, shown] = [scene.summary.value, viewer.worlds];
    element.hidden = worlds < 2;
    input.max = `${worlds - 1}`;
    input.valueAsNumber = shown[0];
    setText(total, `of ${count(worlds)}`);
    previous.disabled = shown[0] === 0;
    next.disabled = shown.at(-1) === worlds - 1;
    layout.classList.toggle('on', grid.value > 1);
  });
  return element;
}

/** @type {(viewer: Viewer, stage: Stage) => HTMLElement} */
export const toolbar = (viewer, stage) =>
  h(
    'div',
    'toolbar',
    tools(viewer),
    cameraTools(viewer),
    channelPicker(viewer, stage),
    worldPicker(viewer),
  );
