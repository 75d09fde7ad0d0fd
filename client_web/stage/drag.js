// Pulls a body toward the pointer, in the plane that faces the camera.
import { depthOf, unproject } from '../camera/lens.js';
import { oneAtATime } from '../link/connection.js';

/** @import { Spot } from '../camera/orbit.js' */
/** @import { Viewer } from '../viewer.js' */
/** @import { Pane } from './pane.js' */

/** The body and a following camera move while the pointer rests. */
const REPEAT_MS = 50;

/**
 * Takes hold of what shows at `spot`.
 * @param {Viewer} viewer
 * @param {Pane} pane
 * @param {Spot} spot
 */
export function startDrag({ connection }, pane, spot) {
  let holding = true;
  const grip = pane.pick(spot).then((hit) => {
    return hit && pane.frame && { ...hit, depth: depthOf(pane.frame.camera, hit.point) };
  });
  const pull = oneAtATime(async () => {
    try {
      const held = await grip;
      if (!held || !holding || !pane.frame) return;
      const target = unproject(pane.frame.camera, spot, held.depth);
      const { point } = await connection.request('drag', {
        id: held.id,
        local: held.local,
        target,
      });
      if (holding) pane.setMark('drag', { points: [point, target] });
    } catch (error) {
      end();
      throw error;
    }
  });
  const timer = setInterval(pull, REPEAT_MS);

  function end() {
    if (!holding) return;
    holding = false;
    clearInterval(timer);
    pane.setMark('drag', null);
    connection.send('drag', { id: 0 });
  }

  /** @param {Spot} to */
  function move(to) {
    spot = to;
    pull();
  }
  return { move, end };
}
