// The middle of the page: a pane for each world that shows.
import { subtract } from '../camera/vector.js';
import { h } from '../widgets/dom.js';
import { watch } from '../widgets/signal.js';
import { toast } from '../widgets/toast.js';
import { attachGestures } from './gestures.js';
import { Meter } from './meter.js';
import { Pane } from './pane.js';
import { Ruler } from './ruler.js';

/** @import { Viewer } from '../viewer.js' */

export class Stage {
  element = h('div', { class: 'panes', tabindex: 0, role: 'application', 'aria-label': '3D view' });
  meter = new Meter();
  /** @type {Pane[]} */
  #panes = [];
  #viewer;

  /** @param {Viewer} viewer */
  constructor(viewer) {
    this.#viewer = viewer;
    this.ruler = new Ruler(viewer);
    const { connection, rig, scene } = viewer;

    // Several choices often change in one event. A microtask joins them and costs no latency.
    let due = false;
    const update = () => {
      if (due) return;
      due = true;
      queueMicrotask(() => {
        due = false;
        this.#update();
      });
    };
    watch([rig.orbit, rig.follow, rig.through, scene.summary, viewer.active, viewer.ready], update);
    watch(
      [viewer.world, viewer.grid, viewer.hidden, viewer.hiddenLayers, viewer.overrides],
      update,
    );
    watch([viewer.selected, viewer.followed, viewer.stream, viewer.canDecodeVideo], update);
    // A window that moves to another screen keeps its size in CSS pixels.
    const watchDensity = () => {
      const query = matchMedia(`(resolution: ${devicePixelRatio}dppx)`);
      query.addEventListener('change', watchDensity, { once: true });
      update();
    };
    watchDensity();

    /** @param {number} view */
    const paneOf = (view) => this.#panes.find(({ stream }) => stream?.number === view);
    connection.on('frame', (frame) => paneOf(frame.view)?.stream?.receive(frame));
    connection.on('error', ({ view, reason }) => {
      if (view) paneOf(view)?.showProblem(reason);
      else toast(reason, true);
    });
    watch([viewer.tool], () => (this.element.dataset.tool = viewer.tool.value));
  }

  /**
   * Changes a setting of this view, if the daemon takes it.
   * @param {string} path
   * @param {unknown} value Null unsets it.
   */
  async override(path, value) {
    const viewer = this.#viewer;
    const view = this.#panes[0].stream?.number;
    await viewer.connection.request('view', { view, settings: viewer.overridesWith(path, value) });
    viewer.overrides.value = viewer.overridesWith(path, value);
  }

  /**
   * Downloads an exact capture of the first pane.
   * @param {number[]} [size]
   */
  async screenshot(size) {
    const { connection, frame } = this.#viewer;
    const view = this.#panes[0].stream?.number;
    toast('Rendering a screenshot at full quality…');
    const { payload } = await connection.request('screenshot', { view, size });
    const href = URL.createObjectURL(new Blob([payload], { type: 'image/png' }));
    const download = `${connection.hello.value?.scene}-step-${frame.value?.step ?? 0}.png`;
    h('a', { href, download }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  }

  #update() {
    const { worlds } = this.#viewer;
    if (this.#panes.length !== worlds.length) {
      while (this.#panes.length > worlds.length) this.#panes.pop()?.remove();
      while (this.#panes.length < worlds.length) this.#addPane();
      this.element.style.setProperty('--columns', `${Math.ceil(Math.sqrt(worlds.length))}`);
      this.meter.panes = worlds.length;
    }
    this.#panes.forEach((pane, i) => {
      pane.world = worlds[i];
      pane.update();
    });
  }

  #addPane() {
    const viewer = this.#viewer;
    let before = { view: 0, dropped: 0 };
    const pane = new Pane(viewer, (shown) => {
      const { frame, wish } = shown;
      this.meter.count(shown, frame.view === before.view ? frame.dropped - before.dropped : 0);
      before = frame;
      if (pane !== this.#panes[0]) return;
      viewer.rig.lens = frame.camera;
      if (wish?.follow && wish.follow === viewer.followedIn(pane.world)) {
        viewer.rig.origin = subtract(frame.camera.eye, wish.camera.eye);
      }
      viewer.frame.value = frame;
    });
    attachGestures(pane, viewer, this.ruler);
    this.#panes.push(pane);
    this.element.append(pane.element);
  }
}
