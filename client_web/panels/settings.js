// The settings, for this view or for the scene.
import { button, h, setPressed, setText } from '../widgets/dom.js';
import { FieldPanel, prefixOf } from '../widgets/field_panel.js';
import { Signal, watch } from '../widgets/signal.js';

/** @import { Values } from '../link/messages.js' */
/** @import { Stage } from '../stage/stage.js' */
/** @import { Viewer } from '../viewer.js' */

/**
 * @param {Viewer} viewer
 * @param {Signal<boolean>} shown
 * @param {Stage} stage
 */
export function settingsPanel(viewer, shown, stage) {
  const { connection, scene, overrides, canEdit } = viewer;
  const forScene = new Signal(false);
  const layer = () => (forScene.value ? scene.settings.value : overrides.value);

  /** @param {Values} values */
  async function setInScene(values) {
    await connection.request('set_settings', { values });
    await scene.readSettings();
  }

  const form = new FieldPanel('Search settings', {
    value({ path, presets, default: initial }) {
      const inForce = (/** @type {string} */ key) => layer()[key] ?? scene.settings.value[key];
      return inForce(path) ?? presets?.[inForce('preset')] ?? initial;
    },
    isSet: ({ path }) => path in layer(),
    editable: () => !!connection.hello.value && (canEdit.value || !forScene.value),
    async set({ path }, value) {
      if (!forScene.value) return stage.override(path, value);
      await setInScene({ [path]: value });
      // This view's own value would hide the change from the one who made it.
      overrides.value = viewer.overridesWith(path, null);
    },
  });

  const view = button(null, 'This view', () => (forScene.value = false));
  const everyone = button(null, 'Scene', () => (forScene.value = true));
  const note = h('span');
  const resetAll = button('reset', 'Reset all', () => (overrides.value = {}));
  const signals = [
    shown,
    forScene,
    canEdit,
    viewer.playhead.away,
    connection.hello,
    overrides,
    scene.fields,
    scene.settings,
  ];
  watch(signals, () => {
    if (!shown.value && connection.hello.value) return;
    setPressed(view, !forScene.value);
    setPressed(everyone, forScene.value);
    const reach = canEdit.value
      ? 'Everyone sees these, and so do captures.'
      : 'This link may only look at these.';
    const past = viewer.playhead.away.value && 'These are as they were recorded.';
    setText(note, forScene.value ? past || reach : 'Only you see these changes.');
    resetAll.hidden = forScene.value || Object.keys(overrides.value).length === 0;
    form.show(scene.fields.value.settings, prefixOf);
  });

  const scope = h(
    'div',
    { class: 'segmented', role: 'group', 'aria-label': 'Applies to' },
    view,
    everyone,
  );
  return h(
    'div',
    {},
    h('div', 'sticky', scope, h('div', 'scope-note', note, resetAll), form.search),
    form.element,
  );
}
