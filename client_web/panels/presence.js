// Who else is watching, and following their camera.
import { button, fill, h, setPressed, throttled } from '../widgets/dom.js';
import { COLORS } from '../widgets/plot.js';
import { attachPopover } from '../widgets/popover.js';
import { changeDetector, watch } from '../widgets/signal.js';

/** @import { Watcher } from '../link/messages.js' */
/** @import { Viewer } from '../viewer.js' */

/** @param {Watcher} watcher */
export const watcherName = ({ name, viewer }) => name || `Viewer ${viewer}`;

/** @param {Watcher} watcher */
function avatar(watcher) {
  const initial = [...watcher.name][0]?.toUpperCase() ?? `${watcher.viewer % 100}`;
  const element = h('span', { class: 'avatar', title: watcherName(watcher) }, initial);
  element.style.background = COLORS[watcher.viewer % COLORS.length];
  return element;
}

/** @param {Viewer} viewer Tells the others of its camera, and copies its leader's. */
function exchangeCameras(viewer) {
  const { connection, rig, scene } = viewer;
  const isUntold = changeDetector();
  const tell = throttled(50, () => {
    const alone = scene.watchers.value.length < 2;
    const state = alone ? undefined : { ...viewer.savePlace(), leader: rig.leader.value };
    const keys = { name: viewer.name.value, state };
    if (isUntold(keys)) connection.send('presence', keys);
  });
  connection.hello.listen(() => isUntold(null));
  watch(
    [rig.orbit, rig.follow, rig.through, rig.leader, viewer.world, viewer.name, scene.watchers],
    tell,
  );

  const hasMoved = changeDetector();
  watch([rig.leader, scene.watchers], () => {
    const leader = scene.watchers.value.find((other) => other.viewer === rig.leader.value);
    // Two who followed each other would chase one another's delay.
    if (!leader || leader.state?.leader === connection.hello.value?.viewer) {
      rig.leader.value = 0;
      hasMoved(null);
    } else if (hasMoved(leader.state)) {
      viewer.restorePlace(leader.state, 150);
    }
  });
}

/**
 * @param {Viewer} viewer
 * @param {Watcher} other
 */
function row({ rig, connection }, other) {
  const me = connection.hello.value?.viewer;
  const following = rig.leader.value === other.viewer;
  const follow = button('eye', 'Follow', () => (rig.leader.value = following ? 0 : other.viewer));
  follow.ariaLabel = `Follow ${watcherName(other)}`;
  follow.disabled = other.state?.leader === me;
  setPressed(follow, following);
  const role = other.role === 'edit' ? 'may edit' : 'view only';
  const note = other.viewer === me ? 'you' : follow.disabled ? 'follows you' : role;
  return h(
    'div',
    'row',
    avatar(other),
    h('span', 'name', watcherName(other)),
    h('span', 'count', note),
    other.viewer !== me && follow,
  );
}

/** @param {Viewer} viewer */
export function presenceButton(viewer) {
  exchangeCameras(viewer);
  const { scene, rig, name } = viewer;
  const opener = h('button', { class: 'avatars', 'aria-label': 'Viewers' });
  const list = h('div', 'watchers');
  const input = h('input', {
    'aria-label': 'Your name',
    placeholder: 'Your name',
    maxlength: 21,
    value: name.value,
  });
  input.addEventListener('input', () => (name.value = input.value.trim()));

  const isNew = changeDetector();
  watch([scene.watchers, rig.leader], () => {
    const watchers = scene.watchers.value;
    const shape = watchers.map((one) => [one.viewer, one.name, one.state?.leader]);
    if (!isNew([shape, rig.leader.value])) return;
    const more = watchers.length > 4 && h('span', 'avatar more', `+${watchers.length - 3}`);
    fill(opener, ...watchers.slice(0, more ? 3 : 4).map(avatar), more);
    opener.hidden = watchers.length === 0;
    fill(list, ...watchers.map((other) => row(viewer, other)));
  });
  return attachPopover(opener, () => [h('h2', {}, 'Watching this scene'), list, h('hr'), input]);
}
