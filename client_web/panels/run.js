// What producers declare: their controls, and plots of their scalars against simulation time.
import {
  button,
  emptyNote,
  fill,
  h,
  oncePerPaint,
  section,
  setText,
  throttled,
} from '../widgets/dom.js';
import { FieldRow } from '../widgets/field_panel.js';
import { Plot } from '../widgets/plot.js';
import { changeDetector, watch } from '../widgets/signal.js';

/** @import { Control } from '../link/messages.js' */
/** @import { Viewer } from '../viewer.js' */
/** @import { Series } from '../widgets/plot.js' */
/** @import { Signal } from '../widgets/signal.js' */

/** Of each series, the page keeps the newest so many. */
const MOST_SAMPLES = 10_000;

/** @type {(viewer: Viewer, control: Control, value?: unknown) => Promise<unknown>} */
export const steer = ({ connection }, { producer, name }, value) =>
  connection.request('control', { producer, name, value });

/**
 * @param {Viewer} viewer
 * @param {Control} control
 * @returns {{element: HTMLElement, refresh: () => void}}
 */
function widget(viewer, control) {
  const { producer, name, kind, min, max, step } = control;
  const now = () =>
    viewer.scene.controls.value.find((c) => c.producer === producer && c.name === name);
  const editable = () => viewer.canEdit.value && !!now()?.connected;
  if (kind === 'button') {
    const element = button(null, name, () => steer(viewer, control));
    return { element, refresh: () => (element.disabled = !editable()) };
  }
  const field = { path: name, type: kind === 'slider' ? 'float' : 'bool', min, max, step };
  /** @param {unknown} _field @param {unknown} value */
  async function set(_field, value) {
    await steer(viewer, control, value);
    // The event that says so comes up to a twentieth of a second later.
    Object.assign(now() ?? {}, { value });
  }
  return new FieldRow(field, { value: () => now()?.value, editable, set }, name);
}

/** @param {Viewer} viewer */
function controlsSection(viewer) {
  const list = h('div', 'controls');
  const note = h('p', 'note');
  const element = section('Controls', note, list);
  /** @type {ReturnType<typeof widget>[]} */
  let widgets = [];
  const isNew = changeDetector();
  watch([viewer.scene.controls, viewer.canEdit, viewer.playhead.away], () => {
    // Pause and step are in the bar at the bottom.
    const controls = viewer.scene.controls.value.filter(
      ({ kind }) => !['pause', 'step'].includes(kind),
    );
    if (isNew(controls.map((control) => ({ ...control, value: 0 })))) {
      widgets = controls.map((control) => widget(viewer, control));
      const several = new Set(controls.map(({ producer }) => producer)).size > 1;
      const children = controls.flatMap(({ producer }, i) => [
        several && producer !== controls[i - 1]?.producer && h('h3', {}, producer),
        widgets[i].element,
      ]);
      fill(list, ...children);
    }
    for (const one of widgets) one.refresh();
    element.hidden = controls.length === 0;
    const ended = controls.every(({ connected }) => !connected)
      ? 'The simulation is not connected.'
      : '';
    const locked = viewer.playhead.away.value
      ? 'Go back to live to steer.'
      : 'Only a link that may edit can steer.';
    setText(note, ended || (viewer.canEdit.value ? '' : locked));
  });
  return element;
}

/**
 * Names that agree up to their last slash, such as "energy/kinetic" and "energy/potential", share
 * a plot.
 * @param {Viewer} viewer
 * @param {Signal<boolean>} shown
 */
function plotsSection({ connection }, shown) {
  const list = h('div');
  const element = section('Plots', list);
  element.hidden = true;
  /** @type {Map<string, Series>} By producer and name, as JSON. */
  let kept = new Map();
  /** @type {Map<string, Plot>} */
  let plots = new Map();
  const areNew = changeDetector();

  function draw() {
    const keys = [...kept.keys()].map((key) => JSON.parse(key));
    const several = new Set(keys.map(([producer]) => producer)).size > 1;
    /** @type {Map<string, Series[]>} */
    const groups = new Map();
    [...kept.values()].forEach((series, i) => {
      const [producer, name] = keys[i];
      const slash = name.lastIndexOf('/');
      const title = (several ? `${producer}: ` : '') + (slash > 0 ? name.slice(0, slash) : name);
      groups.set(title, [
        ...(groups.get(title) ?? []),
        { ...series, name: slash > 0 ? name.slice(slash + 1) : '' },
      ]);
    });
    if (areNew([...groups.keys()])) {
      plots = new Map(
        [...groups.keys()].map((title) => [title, plots.get(title) ?? new Plot({ title })]),
      );
      fill(list, ...[...plots.values()].map((plot) => plot.element));
      element.hidden = plots.size === 0;
    }
    for (const [title, series] of groups) plots.get(title)?.show(series);
  }
  const redraw = throttled(100, oncePerPaint(draw));

  let fresh = false;
  shown.listen((enabled) => {
    // The daemon starts again with the history.
    fresh = enabled;
    connection.send('plots', { enabled });
  });
  connection.on('samples', ({ series, names }) => {
    const before = fresh ? new Map() : kept;
    fresh = false;
    const keys = names.map((pair) => JSON.stringify(pair));
    kept = new Map(keys.map((key) => [key, before.get(key) ?? { name: '', x: [], y: [] }]));
    for (const { producer, name, reset, skipped, times, values } of series) {
      const columns = kept.get(JSON.stringify([producer, name]));
      if (!columns) continue;
      const { x, y } = columns;
      if (reset || times[0] < x[x.length - 1]) x.length = y.length = 0;
      if (skipped > 0 && x.length > 0 && times.length > 0) {
        x.push(times[0]);
        y.push(NaN);
      }
      x.push(...times);
      y.push(...values.map((value) => value ?? NaN));
      for (const column of [x, y]) column.splice(0, column.length - MOST_SAMPLES);
    }
    redraw();
  });
  return element;
}

/**
 * @param {Viewer} viewer
 * @param {Signal<boolean>} shown
 */
export function runPanel(viewer, shown) {
  const nothing = emptyNote(
    'chart',
    'A simulation’s buttons, sliders and logged scalars show here.',
  );
  return h('div', 'run', controlsSection(viewer), plotsSection(viewer, shown), nothing);
}
