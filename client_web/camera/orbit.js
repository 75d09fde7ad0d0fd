// The camera as the user steers it, and every move of it. Nothing here changes its arguments.
import { add, clamp, distance, dot, mix, radians, scale, subtract } from './vector.js';

/** @import { Vec3 } from './vector.js' */

/**
 * @typedef {object} Orbit
 * @property {Vec3} target
 * @property {number} yaw Degrees about Z, from +X to the eye, as seen from the target.
 * @property {number} pitch Degrees by which the eye is above the target.
 * @property {number} distance Metres from the target to the eye.
 * @property {number} fov Vertical, in degrees.
 * @property {boolean} ortho Whether all depths have the scale that the target's has.
 */

/** @typedef {{min: Vec3, max: Vec3}} Bounds */

/**
 * A place in the picture from its centre, x right and y down, in heights of the picture.
 * @typedef {[number, number]} Spot
 */

/** @type {Orbit} */
export const HOME = { target: [0, 0, 0], yaw: -55, pitch: 25, distance: 6, fov: 45, ortho: false };

/** The six orthographic views, as yaw and pitch. */
export const SIDES = {
  Front: [-90, 0],
  Back: [90, 0],
  Right: [0, 0],
  Left: [180, 0],
  Top: [-90, 90],
  Bottom: [-90, -90],
};

const NEAREST = 1e-4;
const FARTHEST = 1e8;

/**
 * OpenCV's camera axes in the world.
 * @param {Orbit} orbit
 * @returns {{right: Vec3, down: Vec3, forward: Vec3}}
 */
export function axes({ yaw, pitch }) {
  const [cy, sy] = [Math.cos(radians(yaw)), Math.sin(radians(yaw))];
  const [cp, sp] = [Math.cos(radians(pitch)), Math.sin(radians(pitch))];
  return { right: [-sy, cy, 0], down: [sp * cy, sp * sy, -cp], forward: [-cp * cy, -cp * sy, -sp] };
}

/** @type {(orbit: Orbit) => Vec3} */
export const eye = (orbit) => subtract(orbit.target, scale(axes(orbit).forward, orbit.distance));

/**
 * Metres from the picture's top to its bottom, at the target's depth.
 * @param {Orbit} orbit
 */
export const span = (orbit) => 2 * orbit.distance * Math.tan(radians(orbit.fov) / 2);

/** @type {(orbit: Orbit, spot: Spot) => Vec3} */
function across(orbit, [x, y]) {
  const { right, down } = axes(orbit);
  return scale(add(scale(right, x), scale(down, y)), span(orbit));
}

/** @type {(orbit: Orbit, yaw: number, pitch: number) => Orbit} */
export function turned(orbit, yaw, pitch) {
  return { ...orbit, yaw: (orbit.yaw + yaw) % 360, pitch: clamp(orbit.pitch + pitch, -90, 90) };
}

/**
 * Turns the head: the eye stays, and the target swings.
 * @type {(orbit: Orbit, yaw: number, pitch: number) => Orbit}
 */
export function lookedAround(orbit, yaw, pitch) {
  const next = turned(orbit, yaw, pitch);
  return { ...next, target: add(eye(orbit), scale(axes(next).forward, orbit.distance)) };
}

/** @type {(orbit: Orbit, offset: Vec3) => Orbit} */
export const shifted = (orbit, offset) => ({ ...orbit, target: add(orbit.target, offset) });

/**
 * What lies at the target's depth moves by `shift` in the picture.
 * @type {(orbit: Orbit, shift: Spot) => Orbit}
 */
export const panned = (orbit, [x, y]) => shifted(orbit, across(orbit, [-x, -y]));

/**
 * Multiplies the distance. All that shows at `spot` stays there.
 * @param {Orbit} orbit
 * @param {number} factor
 * @param {Spot} spot
 */
export function zoomed(orbit, factor, spot = [0, 0]) {
  const next = clamp(orbit.distance * factor, NEAREST, FARTHEST);
  const offset = scale(across(orbit, spot), 1 - next / orbit.distance);
  return { ...shifted(orbit, offset), distance: next };
}

/**
 * The same picture, with the target slid along the line of sight to the depth of `point`.
 * @type {(orbit: Orbit, point: Vec3) => Orbit}
 */
export function focused(orbit, point) {
  const { forward } = axes(orbit);
  const beyond = dot(subtract(point, orbit.target), forward);
  if (orbit.distance + beyond < NEAREST && !orbit.ortho) return orbit;
  const next = shifted(orbit, scale(forward, beyond));
  return orbit.ortho ? next : { ...next, distance: orbit.distance + beyond };
}

/**
 * Flies along the camera's right and forward, and the world's up, in distances to the target.
 * @type {(orbit: Orbit, move: Vec3) => Orbit}
 */
export function flown(orbit, [x, ahead, up]) {
  const { right, forward } = axes(orbit);
  const sideways = add(scale(right, x), [0, 0, up]);
  // Coming closer changes nothing in an orthographic picture, so it zooms instead.
  if (orbit.ortho) return zoomed(shifted(orbit, scale(sideways, orbit.distance)), Math.exp(-ahead));
  return shifted(orbit, scale(add(sideways, scale(forward, ahead)), orbit.distance));
}

/**
 * From the same side, at the least distance that shows the box's corners.
 * @type {(orbit: Orbit, bounds: Bounds, aspect: number) => Orbit}
 */
export function framed(orbit, { min, max }, aspect) {
  const target = mix(min, max, 0.5);
  if (distance(min, max) === 0) return { ...orbit, target };
  const { right, down, forward } = axes(orbit);
  // In perspective only the nearest corners reach the edge, and they are mostly empty.
  const slope = Math.tan(radians(orbit.fov) / 2) / (orbit.ortho ? 1.15 : 1);
  let needed = NEAREST;
  for (const x of [min[0], max[0]]) {
    for (const y of [min[1], max[1]]) {
      for (const z of [min[2], max[2]]) {
        const corner = subtract([x, y, z], target);
        const off = Math.max(Math.abs(dot(corner, right)) / aspect, Math.abs(dot(corner, down)));
        needed = Math.max(needed, off / slope - (orbit.ortho ? 0 : dot(corner, forward)));
      }
    }
  }
  return { ...orbit, target, distance: Math.min(needed, FARTHEST) };
}

/**
 * Part of the way from one to the other, turning the short way round.
 * @type {(from: Orbit, to: Orbit, t: number) => Orbit}
 */
export function between(from, to, t) {
  const turn = ((((to.yaw - from.yaw) % 360) + 540) % 360) - 180;
  return {
    target: mix(from.target, to.target, t),
    yaw: from.yaw + turn * t,
    pitch: from.pitch + (to.pitch - from.pitch) * t,
    distance: from.distance * (to.distance / from.distance) ** t,
    fov: from.fov + (to.fov - from.fov) * t,
    ortho: to.ortho,
  };
}

/**
 * Reads an orbit that came from a link, from storage or from another viewer.
 * @param {any} value
 * @returns {Orbit | null}
 */
export function checkedOrbit(value) {
  const { target, yaw, pitch, distance, fov, ortho } = value ?? {};
  if (!Array.isArray(target) || target.length !== 3) return null;
  if (![...target, yaw, pitch, distance, fov].every(Number.isFinite)) return null;
  return {
    target: [target[0], target[1], target[2]],
    yaw,
    pitch: clamp(pitch, -90, 90),
    distance: clamp(distance, NEAREST, FARTHEST),
    fov: clamp(fov, 5, 120),
    ortho: ortho === true,
  };
}
