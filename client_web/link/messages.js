// The types of what the daemon sends. docs/viewer-protocol.md gives their meaning.

/** @import { Vec3 } from '../camera/vector.js' */
/** @import { Bounds } from '../camera/orbit.js' */
/** @import { Lens } from '../camera/lens.js' */
/** @import { Field } from '../widgets/field_editors.js' */

/** @typedef {Record<string, any>} Values Fields by path. */

/**
 * @typedef {{nonce: number[], proofs: number[][]}} Challenge
 * @typedef {{role: 'edit' | 'view', viewer: number, scene: string, version: string,
 *   device: string, software: boolean, codecs: string[], view_token: string}} Hello
 * @typedef {{scenes: {name: string, nodes: number, instances: number}[],
 *   passes: {name: string, milliseconds: number}[], memory_bytes: number,
 *   device_memory_bytes: number,
 *   glass: {active: boolean, volumes: number, samples: number}}} Status
 * @typedef {{worlds: number, layers: {name: string, nodes: number}[], cameras: string[],
 *   materials: string[], lights: string[]}} Summary
 * @typedef {{step: number, time: number, episode: number, nodes: number, instances: number,
 *   producers: {name: string, connected: boolean}[], tree: number, settings: number,
 *   materials: number, lights: number}} SceneState
 * @typedef {{name: string, parent: string, children: number, count: number, first_id: number,
 *   kind: string, layer: string}} TreeNode
 * @typedef {TreeNode & Bounds & {id: number, index: number, label: number, world: number | null,
 *   xyz: Vec3, wxyz: number[], scale: Vec3, color: number[] | null, material: string | null,
 *   triangles: number, diverged: boolean, producer: string,
 *   path: {name: string, position: number}[]}} Details
 * @typedef {{id: number, node: string, index: number, point: Vec3, local: Vec3}} Hit
 * @typedef {{view: number, sequence: number, tag: number, codec: string, key: boolean,
 *   width: number, height: number, camera: Lens, step: number, time: number, dropped: number,
 *   diverged: string[], stream: {render_ms: number, encode_ms: number, round_trip_ms: number},
 *   payload: Uint8Array<ArrayBuffer>}} Frame
 * @typedef {{viewer: number, name: string, role: string, state: any}} Watcher
 * @typedef {{producer: string, name: string, kind: string, value: any, connected: boolean,
 *   min?: number, max?: number, step?: number}} Control
 * @typedef {{index: number, step: number, time: number, episode: number}} Moment
 * @typedef {{replay: boolean, last: Moment, at: Moment | null, speed: number, loop: boolean,
 *   warnings: string[]}} Timeline
 * @typedef {{series: {producer: string, name: string, reset: boolean, skipped: number,
 *   times: number[], values: (number | null)[]}[], names: string[][]}} Samples
 */

/**
 * @typedef {object} Results The answer to each request.
 * @property {Hello} hello
 * @property {Status} status
 * @property {Summary} summary
 * @property {Bounds} bounds
 * @property {{total: number, nodes: TreeNode[]}} nodes
 * @property {Details} details
 * @property {Hit} pick
 * @property {{payload: Uint8Array<ArrayBuffer>}} screenshot
 * @property {{settings: Field[], material: Field[], light: Field[]}} fields
 * @property {{values: Values}} settings
 * @property {{values: Values}} material
 * @property {{values: Values}} light
 * @property {{point: Vec3}} drag
 * @property {Timeline} seek
 * @property {object} live
 * @property {object} view
 * @property {object} set_settings
 * @property {object} set_material
 * @property {object} set_light
 * @property {object} control
 */

/**
 * @typedef {object} Events
 * @property {Frame} frame
 * @property {SceneState} scene
 * @property {{viewers: Watcher[]}} viewers
 * @property {{controls: Control[], steerable: boolean}} controls
 * @property {Samples} samples
 * @property {Timeline} timeline
 * @property {{code: string, reason: string, view?: number}} error
 */

export {};
