// What the page knows of the scene, kept current from the daemon's events.
import { oneAtATime } from './link/connection.js';
import { throttled } from './widgets/dom.js';
import { Signal, changeDetector } from './widgets/signal.js';

/** @import { Connection } from './link/connection.js' */
/** @import { Control, Results, SceneState, Summary, Values, Watcher } from './link/messages.js' */

export class Scene {
  state = new Signal(/** @type {SceneState | null} */ (null));
  /** Each changes when what was read of the nodes, materials or lights is outdated. */
  treeRevision = new Signal(0);
  revisions = { material: new Signal(0), light: new Signal(0) };
  summary = new Signal(
    /** @type {Summary} */ ({ worlds: 1, layers: [], cameras: [], materials: [], lights: [] }),
  );
  fields = new Signal(/** @type {Results['fields']} */ ({ settings: [], material: [], light: [] }));
  settings = new Signal(/** @type {Values} */ ({}));
  watchers = new Signal(/** @type {Watcher[]} */ ([]));
  controls = new Signal(/** @type {Control[]} */ ([]));
  /** Whether a producer listens for picks and drags. */
  steerable = new Signal(false);

  /** @param {Connection} connection */
  constructor(connection) {
    const isNew = changeDetector();
    const readSummary = oneAtATime(async () => {
      const { worlds, layers, cameras, materials, lights } = await connection.request('summary');
      const summary = { worlds, layers, cameras, materials, lights };
      if (isNew(summary)) this.summary.value = summary;
    });
    this.readSettings = async () => {
      this.settings.value = (await connection.request('settings')).values;
    };
    // Contacts and trails change their counts at every step.
    const treeChanged = throttled(500, () => {
      this.treeRevision.value++;
      readSummary();
    });
    const [materialsChanged, lightsChanged] = [this.revisions.material, this.revisions.light].map(
      (revision) =>
        throttled(250, () => {
          revision.value++;
          readSummary();
        }),
    );
    const settingsChanged = oneAtATime(this.readSettings);

    /** @type {SceneState | null} */
    let latest = null;
    /** @type {SceneState | null} What has been read on this connection. */
    let known = null;
    const catchUp = () => {
      if (!latest || document.hidden) return;
      this.state.value = latest;
      if (latest.tree !== known?.tree || latest.instances !== known.instances) treeChanged();
      if (latest.materials !== known?.materials) materialsChanged();
      if (latest.lights !== known?.lights) lightsChanged();
      if (latest.settings !== known?.settings) settingsChanged();
      known = latest;
    };
    document.addEventListener('visibilitychange', catchUp);
    connection.on('scene', (state) => {
      latest = state;
      catchUp();
    });
    connection.on('viewers', ({ viewers }) => (this.watchers.value = viewers));
    connection.on('controls', ({ controls, steerable }) => {
      this.controls.value = controls;
      this.steerable.value = steerable;
    });
    connection.hello.listen(async (hello) => {
      latest = known = null;
      if (hello) this.fields.value = await connection.request('fields');
      else this.watchers.value = [];
    });
  }
}
