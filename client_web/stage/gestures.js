// Mouse, pen and touch on a pane.
import { flown, focused, lookedAround, panned, turned, zoomed } from '../camera/orbit.js';
import { clamp } from '../camera/vector.js';
import { startDrag } from './drag.js';

/** @import { Spot } from '../camera/orbit.js' */
/** @import { Viewer } from '../viewer.js' */
/** @import { Pane } from './pane.js' */
/** @import { Ruler } from './ruler.js' */

const DEGREES_PER_PIXEL = 0.3;
/** CSS pixels that a press may wander and still be a click. */
const SLACK = { mouse: 4, touch: 10 };

/**
 * @param {Pane} pane
 * @param {Viewer} viewer
 * @param {Ruler} ruler
 */
export function attachGestures(pane, viewer, ruler) {
  const { element } = pane;
  const { rig } = viewer;
  /** @type {Map<number, PointerEvent>} The last event of each pointer that is down. */
  const down = new Map();
  /** @type {PointerEvent | null} The press, while it may still be a click. */
  let press = null;
  /** @type {ReturnType<typeof startDrag> | null} */
  let drag = null;
  let lastWheel = -Infinity;

  function endDrag() {
    drag?.end();
    drag = null;
  }

  /** @type {(factor: number, spot: Spot) => void} */
  function zoom(factor, spot) {
    if (viewer.flying.value) rig.move((orbit) => flown(orbit, [0, -Math.log(factor), 0]));
    // A followed body is to stay in the middle.
    else rig.move((orbit) => zoomed(orbit, factor, rig.follow.value ? [0, 0] : spot));
  }

  /**
   * Makes zooming close in on the surface under the pointer, not on a depth that it would pass or
   * never reach. The picture does not change, so nothing waits for the answer.
   * @param {Spot} spot
   */
  async function focusOn(spot) {
    if (viewer.flying.value || rig.follow.value || rig.orbit.value.ortho) return;
    const hit = await pane.pick(spot);
    if (!hit || down.size === 1) return;
    const next = focused(rig.orbit.value, hit.point);
    if (next.distance < 3 * rig.orbit.value.distance) rig.move(() => next);
  }

  /** @param {Spot} spot */
  async function click(spot) {
    const measuring = viewer.tool.value === 'ruler';
    const hit = await pane.pick(spot, !measuring && viewer.canEdit.value);
    if (!measuring) viewer.selection.value = hit && { node: hit.node, index: hit.index };
    else if (hit) ruler.add(pane, hit.point);
  }

  /** @type {(before: PointerEvent, now: PointerEvent) => void} */
  function moveOne(before, now) {
    const [from, to] = [pane.spotOf(before), pane.spotOf(now)];
    const yaw = (before.clientX - now.clientX) * DEGREES_PER_PIXEL;
    const pitch = (now.clientY - before.clientY) * DEGREES_PER_PIXEL;
    if (drag) drag.move(to);
    else if (now.shiftKey || now.buttons > 1) {
      rig.move((orbit) => panned(orbit, [to[0] - from[0], to[1] - from[1]]));
    } else if (now.altKey || viewer.flying.value) {
      rig.move((orbit) => lookedAround(orbit, yaw / 2, pitch / 2));
    } else rig.move((orbit) => turned(orbit, yaw, pitch));
  }

  /** @type {(before: PointerEvent, now: PointerEvent, other: PointerEvent) => void} */
  function moveTwo(...events) {
    const [from, to, still] = events.map((event) => pane.spotOf(event));
    const gap = (/** @type {Spot} */ [x, y]) => Math.hypot(x - still[0], y - still[1]) + 1e-6;
    rig.move((orbit) => panned(orbit, [(to[0] - from[0]) / 2, (to[1] - from[1]) / 2]));
    zoom(gap(from) / gap(to), [(to[0] + still[0]) / 2, (to[1] + still[1]) / 2]);
  }

  element.addEventListener('pointerdown', (event) => {
    if (event.target instanceof HTMLButtonElement) return;
    element.setPointerCapture(event.pointerId);
    down.set(event.pointerId, event);
    press = down.size === 1 ? event : null;
    endDrag();
    const pulls = viewer.tool.value === 'drag' || event.ctrlKey || event.metaKey;
    const may = viewer.canEdit.value && viewer.scene.steerable.value;
    if (press && event.button === 0 && pulls && may) {
      drag = startDrag(viewer, pane, pane.spotOf(event));
    }
  });

  element.addEventListener('pointermove', (event) => {
    const before = down.get(event.pointerId);
    if (!before) return;
    const slack = event.pointerType === 'mouse' ? SLACK.mouse : SLACK.touch;
    const moved = Math.hypot(event.clientX - before.clientX, event.clientY - before.clientY);
    if (press && moved < slack) return;
    press = null;
    down.set(event.pointerId, event);
    const other = [...down.values()].find(({ pointerId }) => pointerId !== event.pointerId);
    if (other) moveTwo(before, event, other);
    else moveOne(before, event);
  });

  /** @param {PointerEvent} event */
  function release(event) {
    if (!down.delete(event.pointerId)) return;
    if (press?.button === 0 && event.type === 'pointerup') click(pane.spotOf(press));
    press = null;
    endDrag();
  }
  element.addEventListener('pointerup', release);
  element.addEventListener('lostpointercapture', release);
  element.addEventListener('contextmenu', (event) => event.preventDefault());

  element.addEventListener('dblclick', async (event) => {
    const hit = viewer.tool.value !== 'ruler' && (await pane.pick(pane.spotOf(event)));
    if (!hit) return;
    const target = rig.relative(hit.point);
    rig.glide((orbit) => ({ ...focused(orbit, target), target }));
  });

  element.addEventListener(
    'wheel',
    (event) => {
      event.preventDefault();
      const pixels = event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 33);
      // A pinch on a touchpad comes as small steps with Ctrl.
      const amount = clamp(pixels * (event.ctrlKey ? 0.01 : 0.0015), -0.5, 0.5);
      const spot = pane.spotOf(event);
      zoom(Math.exp(amount), spot);
      if (amount < 0 && event.timeStamp - lastWheel > 400) focusOn(spot);
      lastWheel = event.timeStamp;
    },
    { passive: false },
  );
}
