// What the keys do. The help is made from the same table.
import { transport } from './panels/bars.js';
import { toast } from './widgets/toast.js';

/** @import { Shortcut } from './keys.js' */
/** @import { Layout } from './panels/layout.js' */
/** @import { outlinePanel } from './panels/outline.js' */
/** @import { Stage } from './stage/stage.js' */
/** @import { Viewer } from './viewer.js' */

/** @type {(digit: number, action: (shift: boolean) => void) => Shortcut['on']} */
const digit = (digit, action) => ({ [`Digit${digit}`]: action, [`Numpad${digit}`]: action });

/**
 * @param {Viewer} viewer
 * @param {{stage: Stage, layout: Layout, outline: ReturnType<typeof outlinePanel>, showHelp: () => void}} page
 * @returns {Record<string, Shortcut[]>} By heading.
 */
export function shortcutTable(viewer, { stage, layout, outline, showHelp }) {
  const { rig, selection, tool, playhead } = viewer;
  // In the past, these two move the recording and not the run.
  const pause = () => (playhead.away.value ? playhead.togglePlay() : transport(viewer, 'pause'));
  const step = () => (playhead.away.value ? playhead.step(1) : transport(viewer, 'step'));

  function cancel() {
    if (tool.value !== 'select') tool.value = 'select';
    else if (rig.leader.value) rig.leader.value = 0;
    else selection.value = null;
  }

  /** @param {boolean} showAll */
  function hide(showAll) {
    if (showAll) viewer.hidden.value = [];
    else if (selection.value) viewer.toggleHidden(selection.value.node);
  }

  function search() {
    if (!layout.left.value) layout.toggleLeft();
    outline.tree.search.focus();
  }

  function bookmark() {
    outline.places.add();
    toast('Bookmarked this view.');
  }

  return {
    'Mouse and touch': [
      { keys: 'Drag, One finger', does: 'Orbit' },
      { keys: 'Right drag, Two fingers', does: 'Pan' },
      { keys: 'Wheel, Pinch', does: 'Zoom to the pointer' },
      { keys: 'Alt + drag', does: 'Look around' },
      { keys: 'Click', does: 'Select' },
      { keys: 'Double click', does: 'Orbit about that point' },
      { keys: 'Ctrl + drag', does: 'Pull a body' },
    ],
    Tools: [
      {
        keys: 'R',
        does: 'Ruler',
        on: { r: () => (tool.value = tool.value === 'ruler' ? 'select' : 'ruler') },
      },
      { keys: 'X', does: 'Hide the selection; with Shift, show all', on: { x: hide } },
      { keys: 'Esc', does: 'Leave the tool, or deselect', on: { escape: cancel } },
      {
        keys: 'G',
        does: 'Worlds side by side',
        on: { g: () => (viewer.grid.value = viewer.grid.value > 1 ? 1 : 9) },
      },
      { keys: 'P', does: 'Screenshot', on: { p: () => stage.screenshot() } },
      { keys: 'Space', does: 'Pause or resume', on: { ' ': pause } },
      { keys: '.', does: 'Single step', on: { '.': step } },
    ],
    Recording: [
      { keys: 'K', does: 'Play or pause', on: { k: () => playhead.togglePlay() } },
      { keys: ',', does: 'Step back', on: { ',': () => playhead.step(-1) } },
      { keys: 'L', does: 'Back to live', on: { l: () => playhead.goLive() } },
    ],
    Camera: [
      { keys: 'W, A, S, D, Q, E', does: 'Fly; faster with Shift' },
      { keys: '←, →, ↑, ↓', does: 'Orbit; with Shift, pan' },
      { keys: '+, −', does: 'Zoom' },
      {
        keys: 'V',
        does: 'Fly mode: dragging looks around',
        on: { v: () => (viewer.flying.value = !viewer.flying.value) },
      },
      { keys: 'F', does: 'Frame the selection', on: { f: () => viewer.frameSelection() } },
      { keys: 'Home', does: 'Frame the scene', on: { home: () => viewer.frameScene() } },
      { keys: 'T', does: 'Follow the selection', on: { t: () => viewer.toggleFollow() } },
      {
        keys: '1, 3, 7',
        does: 'Front, right, top; with Shift, opposite',
        on: {
          ...digit(1, (shift) => rig.lookFrom(shift ? 'Back' : 'Front')),
          ...digit(3, (shift) => rig.lookFrom(shift ? 'Left' : 'Right')),
          ...digit(7, (shift) => rig.lookFrom(shift ? 'Bottom' : 'Top')),
        },
      },
      {
        keys: '5',
        does: 'Orthographic or perspective',
        on: digit(5, () => rig.move((orbit) => ({ ...orbit, ortho: !orbit.ortho }))),
      },
      { keys: 'B', does: 'Bookmark', on: { b: bookmark } },
    ],
    Panels: [
      { keys: '/', does: 'Search nodes', on: { '/': search } },
      {
        keys: '[, ]',
        does: 'Left and right panel',
        on: { '[': () => layout.toggleLeft(), ']': () => layout.toggleRight() },
      },
      { keys: 'I', does: 'Diagnostics', on: { i: () => layout.toggle('Stats') } },
      { keys: '?, H', does: 'This help', on: { '?': showHelp, h: showHelp } },
    ],
  };
}
