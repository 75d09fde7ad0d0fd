// Words over the picture: what the camera is doing, and why there is nothing to see.
import { distance, subtract } from '../camera/vector.js';
import { linkTo } from '../link/address.js';
import { watcherName } from '../panels/presence.js';
import { button, fill, h, iconButton, setText } from '../widgets/dom.js';
import { length } from '../widgets/format.js';
import { icon } from '../widgets/icons.js';
import { changeDetector, watch } from '../widgets/signal.js';

/** @import { Viewer } from '../viewer.js' */
/** @import { Child } from '../widgets/dom.js' */
/** @import { IconName } from '../widgets/icons.js' */
/** @import { Signal } from '../widgets/signal.js' */
/** @import { Ruler } from './ruler.js' */

/**
 * Shows while `text` gives any.
 * @param {IconName} name
 * @param {Signal<any>[]} signals
 * @param {() => string | false | null | undefined} text
 * @param {[string, () => unknown]} [dismiss] A label and an action.
 */
function chip(name, signals, text, dismiss) {
  const words = h('span');
  const close = dismiss && iconButton('close', ...dismiss);
  const element = h('div', `chip ${name}`, icon(name), words, close);
  watch(signals, () => {
    const now = text() || '';
    setText(words, now);
    if (element.hidden !== !now) element.hidden = !now;
  });
  return element;
}

/** @param {Ruler} ruler */
function measurement({ points: { value: points } }) {
  if (points.length < 2) return `Click the ${points.length ? 'second' : 'first'} point`;
  const [x, y, z] = subtract(points[1], points[0]).map(length);
  return `${length(distance(points[0], points[1]))}  ·  Δx ${x}  Δy ${y}  Δz ${z}`;
}

/** @param {string[]} names */
function divergence(names) {
  const more = names.length > 4 ? ' and more' : '';
  return (
    names.length > 0 &&
    `Diverged, shown at the last good pose: ${names.slice(0, 4).join(', ')}${more}`
  );
}

/**
 * @param {Viewer} viewer
 * @param {Ruler} ruler
 */
export function chips(viewer, ruler) {
  const { rig, scene, tool, selected, followed, frame } = viewer;
  const leader = () => scene.watchers.value.find((other) => other.viewer === rig.leader.value);
  return h(
    'div',
    { class: 'chips', role: 'status' },
    chip('warning', [frame], () => divergence(frame.value?.diverged ?? [])),
    chip('ruler', [tool, ruler.points], () => tool.value === 'ruler' && measurement(ruler), [
      'Put the ruler away',
      () => (tool.value = 'select'),
    ]),
    chip(
      'eye',
      [rig.leader, scene.watchers],
      () => {
        const other = leader();
        return other && `Following ${watcherName(other)}’s camera`;
      },
      ['Stop following this viewer', () => (rig.leader.value = 0)],
    ),
    chip('camera', [rig.through], () => rig.through.value && `Through ${rig.through.value}`, [
      'Leave this camera',
      () => (rig.through.value = ''),
    ]),
    chip(
      'follow',
      [rig.follow, followed],
      () =>
        rig.follow.value &&
        `${followed.value ? 'Following' : 'Waiting for'} ${rig.follow.value.node}`,
      ['Stop following this body', () => rig.stopFollowing()],
    ),
    chip('cube', [selected], () => viewer.selectionName, [
      'Deselect',
      () => (viewer.selection.value = null),
    ]),
  );
}

function tokenForm() {
  const input = h('input', {
    'aria-label': 'Link or token',
    placeholder: 'Paste a link or a token',
  });
  /** @param {SubmitEvent} event */
  const onsubmit = (event) => {
    event.preventDefault();
    const text = input.value.trim();
    // A link has its keys after a #, and an address after a ?.
    const pasted = new URLSearchParams(/[#?](.*)/.exec(text)?.[1] ?? text);
    const scene = pasted.get('scene') ?? new URLSearchParams(location.hash.slice(1)).get('scene');
    location.href = linkTo(pasted.get('token') ?? text, scene ?? undefined);
  };
  return h('form', { onsubmit }, input, h('button', 'button primary', 'Connect'));
}

/**
 * @param {Viewer} viewer
 * @returns {[IconName, string, string, Child?] | null}
 */
function whyNoPicture({ connection, scene, frame, hasProblem, token }) {
  const failure = connection.failure.value;
  if (failure?.code === 'unauthorized') {
    const cause = token
      ? 'The daemon does not accept this link’s token.'
      : 'This link has no token.';
    return [
      'lock',
      'Not authorised',
      `${cause} “oriel status”, on the daemon’s machine, prints the whole link.`,
      tokenForm(),
    ];
  }
  if (failure) {
    const cause =
      failure.code === 'disconnected'
        ? 'The daemon does not answer. It may have stopped, or the SSH tunnel may be down.'
        : `The daemon refused: ${failure.message}.`;
    const retry = button('reset', 'Try now', () => connection.open());
    return ['warning', 'Disconnected', `${cause} This page keeps trying by itself.`, retry];
  }
  if (!connection.hello.value) return ['logo', 'Connecting…', ''];
  if (scene.state.value?.nodes === 0) {
    return [
      'cube',
      'This scene is empty',
      'It will show as soon as a simulation, or “oriel load”, adds to it. Other scenes are in the list at the top.',
    ];
  }
  return frame.value || hasProblem.value ? null : ['logo', 'Rendering the first frame…', ''];
}

/** @param {Viewer} viewer */
export function curtain(viewer) {
  const { connection, scene, frame } = viewer;
  const element = h('div', { class: 'curtain', role: 'alert' });
  const isNew = changeDetector();
  watch([connection.hello, connection.failure, scene.state, frame, viewer.hasProblem], () => {
    const reason = whyNoPicture(viewer);
    if (!isNew(reason?.slice(1, 3) ?? null)) return;
    element.hidden = !reason;
    if (!reason) return fill(element);
    const [name, heading, text, action] = reason;
    fill(
      element,
      h('div', 'card', icon(name), h('h2', {}, heading), text && h('p', {}, text), action),
    );
  });
  return element;
}
