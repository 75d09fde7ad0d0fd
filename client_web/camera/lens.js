// The camera that a frame was drawn with, for what the page draws over it.
import { add, dot, radians, scale, subtract } from './vector.js';

/** @import { Vec3 } from './vector.js' */
/** @import { Orbit, Spot } from './orbit.js' */
/** @typedef {{eye: Vec3, forward: Vec3, up: Vec3, fov?: number, height?: number}} Lens */

/** @type {(lens: Lens) => Vec3} */
const rightOf = ({ forward: [a, b, c], up: [x, y, z] }) => [
  b * z - c * y,
  c * x - a * z,
  a * y - b * x,
];

/** @type {(lens: Lens, depth: number) => number} */
const spanAt = (lens, depth) => lens.height ?? 2 * depth * Math.tan(radians(lens.fov ?? 0) / 2);

/** @type {(lens: Lens, point: Vec3) => number} */
export const depthOf = (lens, point) => dot(subtract(point, lens.eye), lens.forward);

/**
 * Null behind the camera.
 * @type {(lens: Lens, point: Vec3) => Spot | null}
 */
export function project(lens, point) {
  const depth = depthOf(lens, point);
  if (depth <= 0) return null;
  const offset = scale(subtract(point, lens.eye), 1 / spanAt(lens, depth));
  return [dot(offset, rightOf(lens)), -dot(offset, lens.up)];
}

/** @type {(lens: Lens, spot: Spot, depth: number) => Vec3} */
export function unproject(lens, [x, y], depth) {
  const across = add(scale(rightOf(lens), x), scale(lens.up, -y));
  return add(lens.eye, add(scale(lens.forward, depth), scale(across, spanAt(lens, depth))));
}

/**
 * The orbit that looks the same way, without any roll.
 * @type {(lens: Lens, distance: number) => Orbit}
 */
export function orbitOf(lens, distance) {
  const [x, y, z] = lens.forward;
  const [behindX, behindY] = Math.hypot(x, y) > 1e-6 ? [-x, -y] : scale(lens.up, z);
  return {
    target: unproject(lens, [0, 0], distance),
    yaw: Math.atan2(behindY, behindX) / radians(1),
    pitch: Math.atan2(-z, Math.hypot(x, y)) / radians(1),
    distance: lens.height ? lens.height / (2 * Math.tan(radians(45) / 2)) : distance,
    fov: lens.fov ?? 45,
    ortho: lens.height !== undefined,
  };
}
