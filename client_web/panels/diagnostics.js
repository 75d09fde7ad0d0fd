// How the stream and the daemon are doing, and the choices that affect it.
import { oneAtATime } from '../link/connection.js';
import { HISTORY_SECONDS } from '../stage/meter.js';
import { fill, h, section } from '../widgets/dom.js';
import { FieldRow } from '../widgets/field_panel.js';
import { count, title } from '../widgets/format.js';
import { Plot } from '../widgets/plot.js';
import { watch } from '../widgets/signal.js';

/** @import { Status } from '../link/messages.js' */
/** @import { Stage } from '../stage/stage.js' */
/** @import { Viewer } from '../viewer.js' */
/** @import { Field } from '../widgets/field_editors.js' */
/** @import { Source } from '../widgets/field_panel.js' */
/** @import { Signal } from '../widgets/signal.js' */

/** @type {Field[]} */
const STREAM_FIELDS = [
  {
    path: 'codec',
    type: 'enum',
    default: 'auto',
    choices: ['auto', 'jpeg'],
    doc: 'Auto is H.264 where both the daemon and this browser have it.',
  },
  {
    path: 'resolution',
    type: 'enum',
    default: 'auto',
    choices: ['auto', 'screen', 'page'],
    doc: 'The screen’s own pixels, or the page’s, which a dense screen enlarges. Auto is the screen’s, unless a CPU renders.',
  },
  {
    path: 'adaptive',
    type: 'bool',
    default: true,
    doc: 'While things move, lower the resolution and bit rate to what the link and the device keep up with.',
  },
  { path: 'max_fps', type: 'int', default: 60, min: 1, max: 144, doc: 'The most frames a second.' },
];

/** @param {Viewer} viewer */
function streamSection({ stream }) {
  /** @type {Source} */
  const source = {
    value: (field) => stream.value[field.path] ?? field.default,
    editable: () => true,
    async set({ path, min, max }, value) {
      const fits =
        Number.isInteger(value) && Number(value) >= Number(min) && Number(value) <= Number(max);
      if (min !== undefined && !fits)
        throw new Error(`must be a whole number from ${min} to ${max}`);
      stream.value = { ...stream.value, [path]: value };
    },
  };
  const rows = STREAM_FIELDS.map((field) => new FieldRow(field, source, title(field.path)).element);
  return section('Stream', ...rows);
}

/** @type {(title: string, unit: string) => Plot} */
const plot = (title, unit) =>
  new Plot({ title, unit, digits: 3, fromZero: true, window: HISTORY_SECONDS });

/**
 * @template {{time: number}} Sample
 * @param {Sample[]} samples
 * @param {(sample: Sample) => number} read
 */
const series = (samples, read, name = '') => ({
  name,
  x: samples.map(({ time }) => time),
  y: samples.map(read),
});

/**
 * @param {Viewer} viewer
 * @param {Status["glass"] | undefined} glass
 */
function facts({ connection, frame, scene }, glass) {
  const [hello, last] = [connection.hello.value, frame.value];
  const rows = {
    Device: hello?.device,
    Frame: last && `${last.width} × ${last.height}, ${last.codec === 'h264' ? 'H.264' : 'JPEG'}`,
    Instances: count(scene.state.value?.instances ?? 0),
    ...(glass?.active && {
      'Traced glass': `${count(glass.volumes)} solids, ${count(glass.samples)} samples`,
    }),
    Version: hello?.version,
  };
  return Object.entries(rows).map(([name, text]) =>
    h('div', {}, h('dt', {}, name), h('dd', {}, text)),
  );
}

/**
 * @param {Viewer} viewer
 * @param {Signal<boolean>} shown
 * @param {Stage} stage
 */
export function diagnosticsPanel(viewer, shown, { meter }) {
  const plots = {
    fps: plot('Frame rate', 'frames/s'),
    latency: plot('Latency', 'ms'),
    bits: plot('Bit rate', 'Mbit/s'),
    passes: plot('Time per pass', 'ms'),
    drops: plot('Steps not shown', 'a second'),
    memory: plot('Memory', 'MB'),
  };
  const list = h('dl', 'facts');
  /** @type {(Status & {time: number})[]} */
  let history = [];

  const poll = oneAtATime(async () => {
    const status = await viewer.connection.request('status');
    const time = performance.now() / 1000;
    history = [...history.filter((old) => old.time > time - HISTORY_SECONDS), { ...status, time }];
    const passes = new Set(history.flatMap(({ passes }) => passes.map(({ name }) => name)));
    /** @type {(name: string) => (status: Status) => number} */
    const timeOf = (name) => (one) =>
      one.passes.find((pass) => pass.name === name)?.milliseconds ?? NaN;
    plots.passes.show([...passes].map((name) => series(history, timeOf(name), name)));
    plots.memory.show([
      series(history, (one) => one.memory_bytes / 1e6, 'process'),
      series(history, (one) => one.device_memory_bytes / 1e6, 'device'),
    ]);
  });

  shown.listen((held) => meter.hold(held));
  watch([shown, meter.readings], () => {
    if (!shown.value) return;
    const readings = meter.readings.value;
    plots.fps.show([series(readings, (one) => one.fps)]);
    plots.latency.show([
      series(readings, (one) => one.latency, 'input to frame'),
      series(readings, (one) => one.rendering, 'render'),
      series(readings, (one) => one.encoding, 'encode'),
      series(readings, (one) => one.roundTrip, 'round trip'),
      series(readings, (one) => one.decoding, 'decode'),
    ]);
    plots.bits.show([series(readings, (one) => one.megabits)]);
    plots.drops.show([series(readings, (one) => one.dropped)]);
    fill(list, ...facts(viewer, history.at(-1)?.glass));
    poll();
  });
  const figures = Object.values(plots).map(({ element }) => element);
  return h(
    'div',
    {},
    section('Last minute', ...figures),
    streamSection(viewer),
    section('Daemon', list),
  );
}
