// One world's picture on the page, with the lines that are drawn over it.
import { project } from '../camera/lens.js';
import { fill, h, setText } from '../widgets/dom.js';
import { svg } from '../widgets/icons.js';
import { toast } from '../widgets/toast.js';
import { Stream } from './stream.js';

/** @import { Spot } from '../camera/orbit.js' */
/** @import { Vec3 } from '../camera/vector.js' */
/** @import { Frame } from '../link/messages.js' */
/** @import { Viewer } from '../viewer.js' */
/** @import { Shown } from './stream.js' */
/** @typedef {{points: Vec3[], label?: string}} Mark A point, or a line between two. */

/** The largest picture that goes as H.264. */
const LARGEST = [4096, 2304];

export class Pane {
  world = 0;
  /** @type {Stream | null} */
  stream = null;
  /** @type {Frame | null} */
  frame = null;
  /** Pixels that are asked for. */
  size = [0, 0];

  #canvas = h('canvas', { role: 'img', 'aria-label': 'The scene' });
  #overlay = svg('svg', { class: 'marks' });
  #caption = h('button', { class: 'pane-caption', title: 'Show only this world' });
  #problem = h('p', { class: 'pane-problem', role: 'alert' });
  element = h('div', 'pane', this.#canvas, this.#overlay, this.#caption, this.#problem);
  /** In CSS pixels, kept so that no input or frame has to wait for layout. */
  #box = { width: 0, height: 0 };
  /** @type {Map<string, Mark>} */
  #marks = new Map();
  #observer;
  #viewer;
  #onShown;

  /**
   * @param {Viewer} viewer
   * @param {(shown: Shown) => void} onShown
   */
  constructor(viewer, onShown) {
    this.#viewer = viewer;
    this.#onShown = onShown;
    this.#caption.addEventListener('click', () => {
      viewer.world.value = this.world;
      viewer.grid.value = 1;
    });
    this.#observer = new ResizeObserver(([{ contentRect }]) => {
      this.#box = contentRect;
      if (contentRect.height > 0) viewer.aspect = contentRect.width / contentRect.height;
      this.update();
    });
    this.#observer.observe(this.element);
  }

  /** Opens, changes or closes the view, to match the viewer's choices. */
  update() {
    const viewer = this.#viewer;
    const hello = viewer.connection.hello.value;
    const { width, height } = this.#box;
    setText(this.#caption, `World ${this.world}`);
    if (!hello || !viewer.active.value || !viewer.ready.value || width < 8 || height < 8) {
      return this.closeStream();
    }
    const { codec, resolution, adaptive = true, max_fps = 60 } = viewer.stream.value;
    const sharp = resolution === 'screen' || (resolution !== 'page' && !hello.software);
    const ratio = Math.min(sharp ? devicePixelRatio : 1, LARGEST[0] / width, LARGEST[1] / height);
    this.size = [Math.round(width * ratio), Math.round(height * ratio)];
    const video = codec !== 'jpeg' && viewer.canDecodeVideo.value && hello.codecs.includes('h264');
    const follow = viewer.followedIn(this.world);
    const body = viewer.selected.value;
    const whole = viewer.selection.value?.index === undefined;
    this.stream ??= this.#openStream();
    this.stream.update({
      size: this.size,
      camera: viewer.rig.describe(follow !== 0),
      follow,
      world: this.world,
      settings: viewer.overrides.value,
      layers: viewer.layers,
      hidden: viewer.hidden.value,
      // The daemon turns a name into ids once. With its last id, it is sent again when they change.
      selected: !body ? [] : whole ? [body.first_id + body.count - 1, body.name] : [body.id],
      codec: video ? 'h264' : 'jpeg',
      adaptive,
      max_fps,
    });
  }

  closeStream() {
    this.stream?.close();
    this.stream = null;
  }

  remove() {
    this.closeStream();
    this.#observer.disconnect();
    this.element.remove();
  }

  /** @param {string} reason Why there are no frames; the next one clears it. */
  showProblem(reason) {
    setText(this.#problem, reason);
    this.#viewer.hasProblem.value = reason !== '';
  }

  /**
   * @param {{clientX: number, clientY: number}} pointer
   * @returns {Spot}
   */
  spotOf({ clientX, clientY }) {
    const { left, top, width, height } = this.element.getBoundingClientRect();
    return [(clientX - left - width / 2) / height, (clientY - top - height / 2) / height];
  }

  /**
   * What shows at `spot`, or null.
   * @param {Spot} spot
   * @param {boolean} [report] Whether the producers are told.
   */
  async pick(spot, report) {
    if (!this.stream) return null;
    const [width, height] = this.size;
    const [x, y] = [width / 2 + spot[0] * height, height / 2 + spot[1] * height];
    if (x < 0 || y < 0 || x >= width || y >= height) return null;
    const keys = { view: this.stream.number, x, y, report };
    const hit = await this.#viewer.connection.request('pick', keys);
    return hit.id === 0 ? null : hit;
  }

  /**
   * @param {string} kind Its class, and its name.
   * @param {Mark | null} mark
   */
  setMark(kind, mark) {
    if (mark) this.#marks.set(kind, mark);
    else this.#marks.delete(kind);
    this.#drawMarks();
  }

  #openStream() {
    const viewer = this.#viewer;
    return new Stream(viewer.connection, {
      onImage: (image, shown) => this.#draw(image, shown),
      onRefused(key, error) {
        reportError(error);
        if (key === 'settings' && error.code !== 'disconnected') viewer.overrides.value = {};
      },
      onBroken: (error, wasWorking) => {
        console.warn('decoding failed:', error);
        this.closeStream();
        if (!wasWorking && !viewer.canDecodeVideo.value) {
          return this.showProblem('This browser could not decode the picture.');
        }
        if (!wasWorking) {
          viewer.canDecodeVideo.value = false;
          toast('This browser could not decode H.264, so frames now come as JPEG.');
        }
        this.update();
      },
    });
  }

  /**
   * Draws as soon as it is decoded: waiting for an animation frame would add one of latency.
   * @param {CanvasImageSource} image
   * @param {Shown} shown
   */
  #draw(image, shown) {
    const { width, height } = (this.frame = shown.frame);
    const canvas = this.#canvas;
    if (canvas.width !== width || canvas.height !== height)
      Object.assign(canvas, { width, height });
    // A video frame of odd size is coded one pixel larger, which falls off the canvas.
    canvas.getContext('2d', { alpha: false })?.drawImage(image, 0, 0);
    this.showProblem('');
    if (this.#marks.size > 0) this.#drawMarks();
    this.#onShown(shown);
  }

  #drawMarks() {
    const lens = this.frame?.camera;
    const { width, height } = this.#box;
    const groups = [...this.#marks].map(([kind, { points, label }]) => {
      const ends = points
        .map((point) => lens && project(lens, point))
        .flatMap((spot) =>
          spot ? [[width / 2 + spot[0] * height, height / 2 + spot[1] * height]] : [],
        );
      const group = svg('g', { class: kind });
      if (ends.length === 2) {
        const [[x1, y1], [x2, y2]] = ends;
        group.append(
          svg('line', { class: 'halo', x1, y1, x2, y2 }),
          svg('line', { x1, y1, x2, y2 }),
        );
        if (label) group.append(svg('text', { x: (x1 + x2) / 2, y: (y1 + y2) / 2 - 10 }, label));
      }
      group.append(...ends.map(([cx, cy]) => svg('circle', { cx, cy, r: 4 })));
      return group;
    });
    fill(this.#overlay, ...groups);
  }
}
