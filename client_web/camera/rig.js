// This viewer's camera: an orbit that may ride on a body, or one of the scene's cameras.
import { Signal } from '../widgets/signal.js';
import { orbitOf } from './lens.js';
import { HOME, SIDES, axes, between, checkedOrbit, shifted, span } from './orbit.js';
import { distance, mix, scale, subtract } from './vector.js';

/** @import { Lens } from './lens.js' */
/** @import { Bounds, Orbit } from './orbit.js' */
/** @import { Vec3 } from './vector.js' */
/** @typedef {{node: string, index: number}} Body By name, since ids change when a script is run again. */

const STILL = matchMedia('(prefers-reduced-motion: reduce)');

export class Rig {
  /** While a body is followed, the target is an offset from it. */
  orbit = new Signal(HOME);
  follow = new Signal(/** @type {Body | null} */ (null));
  /** The name of the scene's camera that is shown in place of the orbit, or empty. */
  through = new Signal('');
  /** The number of the viewer whose camera this one copies, or 0. */
  leader = new Signal(0);
  /** Whether anything has chosen a view yet. */
  placed = false;
  /** @type {Vec3} Where the followed body was last seen. */
  origin = [0, 0, 0];
  /** @type {Lens | null} That of the last frame. */
  lens = null;
  /** @type {Bounds} The scene's, when last asked. */
  bounds = { min: [-1, -1, -1], max: [1, 1, 1] };

  #glide = 0;
  /** Whether only the choice of a side made it orthographic, so that turning away ends that. */
  #sideOn = false;

  /**
   * A move by the user, which takes the camera back from whatever else had it.
   * @param {(orbit: Orbit) => Orbit} change
   */
  move(change) {
    const from = this.#take();
    const to = change(from);
    const leaves = this.#sideOn && (to.yaw !== from.yaw || to.pitch !== from.pitch);
    if (leaves || to.ortho !== from.ortho) this.#sideOn = false;
    this.orbit.value = leaves ? { ...to, ortho: false } : to;
  }

  /** @param {(orbit: Orbit) => Orbit} change The same, in a smooth motion. */
  glide(change) {
    this.#animate(change(this.#take()), 280);
  }

  /** @param {keyof typeof SIDES} side */
  lookFrom(side) {
    const [yaw, pitch] = SIDES[side];
    this.#sideOn ||= !this.orbit.value.ortho;
    this.glide((orbit) => ({ ...orbit, yaw, pitch, ortho: true }));
  }

  /** @param {string} name */
  lookThrough(name) {
    this.stopFollowing();
    this.#take();
    this.through.value = name;
  }

  /**
   * @param {Body} body
   * @param {Vec3} position Where it is now.
   */
  startFollowing(body, position) {
    this.stopFollowing();
    this.move((orbit) => shifted(orbit, scale(position, -1)));
    this.origin = position;
    this.follow.value = body;
    this.glide((orbit) => ({ ...orbit, target: [0, 0, 0] }));
  }

  stopFollowing() {
    if (!this.follow.value) return;
    this.move((orbit) => shifted(orbit, this.origin));
    this.follow.value = null;
  }

  /** The orbit, or the one that is nearest to the scene's camera that shows in its place. */
  seen() {
    const orbit = this.orbit.value;
    return this.through.value && this.lens ? orbitOf(this.lens, orbit.distance) : orbit;
  }

  /** @param {Vec3} point In the world. */
  relative(point) {
    return this.follow.value ? subtract(point, this.origin) : point;
  }

  /**
   * The `camera` of a view.
   * @param {boolean} riding Whether the daemon adds the followed body's position.
   */
  describe(riding) {
    if (this.through.value) return { name: this.through.value };
    const stranded = this.follow.value && !riding;
    const orbit = stranded ? shifted(this.orbit.value, this.origin) : this.orbit.value;
    const { target, fov, ortho } = orbit;
    const { forward, down } = axes(orbit);
    // An orthographic eye stands outside the scene, or zooming in would cut bodies open.
    const { min, max } = this.bounds;
    const centre = riding ? this.relative(mix(min, max, 0.5)) : mix(min, max, 0.5);
    const clear = distance(target, centre) + distance(min, max);
    const eye = subtract(target, scale(forward, Math.max(orbit.distance, ortho ? clear : 0)));
    return { eye, target, up: scale(down, -1), ...(ortho ? { height: span(orbit) } : { fov }) };
  }

  /** For links, bookmarks and other viewers, without digits that no picture shows. */
  save() {
    const { target, yaw, pitch, distance, fov, ortho } = this.orbit.value;
    const decimals = Math.max(0, 5 - Math.round(Math.log10(distance)));
    const place = (/** @type {number} */ metres) => Number(metres.toFixed(decimals));
    const turn = (/** @type {number} */ degrees) => Number(degrees.toFixed(3));
    const orbit = {
      target: target.map(place),
      yaw: turn(yaw),
      pitch: turn(pitch),
      distance: place(distance),
      fov: turn(fov),
      ortho: ortho || undefined,
    };
    return {
      ...(this.placed && orbit),
      follow: this.follow.value ?? undefined,
      camera: this.through.value || undefined,
    };
  }

  /**
   * @param {any} saved What `save` gave, or anything else, which is ignored.
   * @param {number} milliseconds
   */
  restore(saved, milliseconds) {
    const orbit = checkedOrbit(saved);
    if (!orbit) return;
    const { node, index } = saved.follow ?? {};
    const follow = typeof node === 'string' && Number.isInteger(index) ? { node, index } : null;
    const same = JSON.stringify(follow) === JSON.stringify(this.follow.value);
    if (!same) this.follow.value = follow;
    this.through.value = typeof saved.camera === 'string' ? saved.camera : '';
    this.placed = true;
    this.#sideOn = false;
    this.#animate(orbit, same ? milliseconds : 0);
  }

  #take() {
    cancelAnimationFrame(this.#glide);
    this.placed = true;
    this.leader.value = 0;
    this.orbit.value = this.seen();
    this.through.value = '';
    return this.orbit.value;
  }

  /**
   * @param {Orbit} to
   * @param {number} milliseconds
   */
  #animate(to, milliseconds) {
    cancelAnimationFrame(this.#glide);
    const [from, start] = [this.orbit.value, performance.now()];
    const advance = () => {
      const t = milliseconds && !STILL.matches ? (performance.now() - start) / milliseconds : 1;
      this.orbit.value = t < 1 ? between(from, to, 1 - (1 - t) ** 3) : to;
      if (t < 1) this.#glide = requestAnimationFrame(advance);
    };
    advance();
  }
}
