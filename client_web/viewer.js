// All that this viewer has chosen, and the actions that several parts of the page offer.
import { framed } from './camera/orbit.js';
import { Rig } from './camera/rig.js';
import { clamp } from './camera/vector.js';
import { Connection, Refusal, oneAtATime } from './link/connection.js';
import { HAS_VIDEO_DECODER } from './link/decoder.js';
import { Playhead } from './playhead.js';
import { Scene } from './scene.js';
import { Signal, remembered, watch } from './widgets/signal.js';

/** @import { Body } from './camera/rig.js' */
/** @import { Details, Frame, Values } from './link/messages.js' */
/** @typedef {{node: string, index?: number}} Selection With no index, all the node's instances. */

/** @type {(value: unknown) => string[]} */
const names = (value) => (Array.isArray(value) ? value.filter((x) => typeof x === 'string') : []);

/** @type {(list: string[], name: string) => string[]} */
export const toggled = (list, name) =>
  list.includes(name) ? list.filter((other) => other !== name) : [...list, name];

const HIDDEN_LAYERS = ['collision'];
export const GRID_SIZES = [4, 9, 16];

export class Viewer {
  rig = new Rig();
  /** Connected, and in a tab that shows. Nothing is asked of the daemon otherwise. */
  active = new Signal(false);
  /** It has the edit token, and sees the live scene. */
  canEdit = new Signal(false);
  /** Whether the camera has a place, so that frames are worth asking for. */
  ready = new Signal(false);
  world = new Signal(0);
  /** The most worlds shown side by side. */
  grid = new Signal(1);
  hidden = new Signal(/** @type {string[]} */ ([]));
  hiddenLayers = new Signal(HIDDEN_LAYERS);
  /** Settings of this view, above the scene's. */
  overrides = new Signal(/** @type {Values} */ ({}));
  selection = new Signal(/** @type {Selection | null} */ (null));
  /** Of the selection and the followed body; null while the scene lacks them. */
  selected = new Signal(/** @type {Details | null} */ (null));
  followed = new Signal(/** @type {Details | null} */ (null));
  tool = new Signal(/** @type {'select' | 'ruler' | 'drag'} */ ('select'));
  flying = new Signal(false);
  /** The first pane's latest. */
  frame = new Signal(/** @type {Frame | null} */ (null));
  /** Whether a pane says why it has no frames. */
  hasProblem = new Signal(false);
  /** Width over height of a pane. */
  aspect = 16 / 9;
  canDecodeVideo = new Signal(HAS_VIDEO_DECODER);
  stream = remembered('stream', /** @type {Values} */ ({}));
  name = remembered('name', '');

  /** @param {{token: string, scene?: string}} greeting */
  constructor(greeting) {
    this.token = greeting.token;
    const connection = (this.connection = new Connection(greeting));
    const scene = (this.scene = new Scene(connection));
    const { away, state } = (this.playhead = new Playhead(connection));
    watch([connection.hello, state], () => {
      const isPast = away.value || state.value?.replay;
      this.canEdit.value = connection.hello.value?.role === 'edit' && !isPast;
    });

    const updateActive = () => (this.active.value = !!connection.hello.value && !document.hidden);
    document.addEventListener('visibilitychange', updateActive);
    connection.hello.listen(() => {
      // Ids mean nothing to another daemon.
      this.selected.value = this.followed.value = null;
      updateActive();
    });

    this.readSelected = this.#track(this.selection, this.selected);
    this.#track(this.rig.follow, this.followed);
    scene.treeRevision.listen(
      oneAtATime(async () => {
        if (!this.rig.placed && scene.state.value?.instances) await this.frameScene(true);
        else if (!this.ready.value) await this.#readBounds();
        this.ready.value = true;
      }),
    );
    let ortho = false;
    watch([this.rig.orbit], () => {
      if (this.rig.orbit.value.ortho && !ortho && this.active.value) this.#readBounds();
      ortho = this.rig.orbit.value.ortho;
    });
  }

  /** The `layers` of a view. */
  get layers() {
    return { only: false, names: this.hiddenLayers.value };
  }

  /** The worlds that show, from the chosen one on. */
  get worlds() {
    const total = this.scene.summary.value.worlds;
    const length = Math.min(this.grid.value, total);
    const first = clamp(this.world.value, 0, total - length);
    return Array.from({ length }, (_, i) => first + i);
  }

  /**
   * The followed body's id, or in another world that of its copy there.
   * @param {number} world
   */
  followedIn(world) {
    const body = this.followed.value;
    if (!body || body.name !== this.rig.follow.value?.node) return 0;
    const each = body.count / this.scene.summary.value.worlds;
    const index = body.index + (world - (body.world ?? world)) * each;
    const hasCopy = Number.isInteger(each) && index >= 0 && index < body.count;
    return hasCopy ? body.first_id + index : body.id;
  }

  async frameScene(atOnce = false) {
    const bounds = await this.#readBounds();
    if (atOnce && this.rig.placed) return;
    this.rig.stopFollowing();
    this.rig[atOnce ? 'move' : 'glide']((orbit) => framed(orbit, bounds, this.aspect));
  }

  async frameSelection() {
    const [selection, body] = [this.selection.value, this.selected.value];
    if (!selection || !body) return this.frameScene();
    const what =
      selection.index === undefined
        ? { node: body.name, world: this.worlds[0] }
        : { id: body.id, world: body.world ?? 0 };
    const { min, max } = await this.connection.request('bounds', { ...what, layers: this.layers });
    if (!this.followsSelection) this.rig.stopFollowing();
    const bounds = { min: this.rig.relative(min), max: this.rig.relative(max) };
    this.rig.glide((orbit) => framed(orbit, bounds, this.aspect));
  }

  /** Such as "balls[3]", or empty. */
  get selectionName() {
    const body = this.selected.value;
    const isOneOfMany = body && body.count > 1 && this.selection.value?.index !== undefined;
    return isOneOfMany ? `${body.name}[${body.index}]` : (body?.name ?? '');
  }

  get followsSelection() {
    const [follow, body] = [this.rig.follow.value, this.selected.value];
    return !!body && follow?.node === body.name && follow.index === body.index;
  }

  async toggleFollow() {
    const id = this.selected.value?.id;
    if (!id || this.followsSelection) return this.rig.stopFollowing();
    const body = await this.connection.request('details', { id });
    this.followed.value = body;
    this.rig.startFollowing({ node: body.name, index: body.index }, body.xyz);
  }

  /** @param {string} node */
  toggleHidden(node) {
    this.hidden.value = toggled(this.hidden.value, node);
  }

  /**
   * @param {string} path
   * @param {unknown} value Null unsets it.
   */
  overridesWith(path, value) {
    const values = { ...this.overrides.value, [path]: value };
    if (value === null) delete values[path];
    return values;
  }

  /** The camera and its world: what a bookmark keeps, and a follower copies. */
  savePlace() {
    return { ...this.rig.save(), world: this.world.value || undefined };
  }

  /**
   * @param {any} saved
   * @param {number} milliseconds
   */
  restorePlace(saved, milliseconds) {
    this.rig.restore(saved, milliseconds);
    this.world.value = Number.isInteger(saved?.world) ? Math.max(saved.world, 0) : 0;
  }

  /** What a link keeps. Whatever is as at first is left out. */
  save() {
    const [hidden, layers, settings] = [this.hidden, this.hiddenLayers, this.overrides];
    return {
      ...this.savePlace(),
      grid: this.grid.value > 1 ? this.grid.value : undefined,
      hidden: hidden.value.length > 0 ? hidden.value : undefined,
      hiddenLayers: `${layers.value}` === `${HIDDEN_LAYERS}` ? undefined : layers.value,
      settings: Object.keys(settings.value).length > 0 ? settings.value : undefined,
      selection: this.selection.value ?? undefined,
      moment: this.playhead.save(),
    };
  }

  /** @param {any} saved From a link, so of any shape. */
  restore(saved) {
    this.restorePlace(saved, 0);
    this.playhead.restore(saved);
    const { grid, hidden, hiddenLayers, settings, selection } = saved ?? {};
    this.grid.value = GRID_SIZES.includes(grid) ? grid : 1;
    this.hidden.value = names(hidden);
    this.hiddenLayers.value = names(hiddenLayers ?? HIDDEN_LAYERS);
    this.overrides.value = { ...settings };
    const { node, index } = selection ?? {};
    if (typeof node === 'string') this.selection.value = { node, index };
  }

  async #readBounds() {
    const keys = { world: this.worlds[0], layers: this.layers };
    return (this.rig.bounds = await this.connection.request('bounds', keys));
  }

  /**
   * Keeps `found` at the details of the body that `wanted` names.
   * @param {Signal<Selection | null> | Signal<Body | null>} wanted
   * @param {Signal<Details | null>} found
   */
  #track(wanted, found) {
    const read = oneAtATime(async () => {
      const body = wanted.value;
      let details = null;
      try {
        if (body) details = await this.connection.request('details', body);
      } catch (error) {
        if (!(error instanceof Refusal)) throw error;
      }
      if (body === wanted.value) found.value = details;
    });
    watch([wanted, this.scene.treeRevision], read);
    return read;
  }
}
