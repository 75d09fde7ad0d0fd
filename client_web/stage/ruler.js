// Measures between two points on surfaces.
import { distance } from '../camera/vector.js';
import { length } from '../widgets/format.js';
import { Signal } from '../widgets/signal.js';

/** @import { Vec3 } from '../camera/vector.js' */
/** @import { Viewer } from '../viewer.js' */
/** @import { Pane } from './pane.js' */

export class Ruler {
  /** None, one or two, fixed in the world. */
  points = new Signal(/** @type {Vec3[]} */ ([]));
  /** @type {Pane | null} */
  #pane = null;

  /** @param {Viewer} viewer */
  constructor(viewer) {
    viewer.tool.listen(() => this.#clear());
  }

  /**
   * A third point starts again.
   * @param {Pane} pane
   * @param {Vec3} point
   */
  add(pane, point) {
    if (pane !== this.#pane || this.points.value.length === 2) this.#clear();
    const points = [...this.points.value, point];
    this.#pane = pane;
    this.points.value = points;
    pane.setMark('ruler', { points, label: length(distance(points[0], point)) });
  }

  #clear() {
    this.#pane?.setMark('ruler', null);
    this.points.value = [];
  }
}
