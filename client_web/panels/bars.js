// The bars above and below the picture.
import { linkTo } from '../link/address.js';
import { button, fill, h, iconButton, setPressed, setText } from '../widgets/dom.js';
import { count, fixed, number } from '../widgets/format.js';
import { icon } from '../widgets/icons.js';
import { attachPopover, menuItem } from '../widgets/popover.js';
import { watch } from '../widgets/signal.js';
import { toast } from '../widgets/toast.js';
import { presenceButton } from './presence.js';
import { steer } from './run.js';

/** @import { Stage } from '../stage/stage.js' */
/** @import { Viewer } from '../viewer.js' */
/** @import { Layout } from './layout.js' */

/** @param {Viewer} viewer */
function scenePicker({ connection }) {
  const name = h('span', 'name');
  const opener = h(
    'button',
    { class: 'scene-picker', 'aria-label': 'Scenes' },
    name,
    icon('chevron'),
  );
  watch([connection.hello], () => {
    const hello = connection.hello.value;
    opener.disabled = !hello;
    if (hello) setText(name, hello.scene);
  });
  return attachPopover(opener, () => {
    const list = h('div', 'watchers');
    connection.request('status').then(({ scenes }) => {
      const hello = connection.hello.value;
      const links = scenes.map((scene) => {
        const href = linkTo(hello?.view_token ?? '', scene.name);
        const props = { class: 'menu-item', href, 'aria-current': scene.name === hello?.scene };
        const size = h('span', 'count', `${count(scene.instances)} instances`);
        return h('a', props, h('span', 'name', scene.name), size);
      });
      fill(list, ...links);
    });
    return [h('h2', {}, 'Scenes'), list];
  });
}

/** @param {Viewer} viewer */
function badges({ connection }) {
  const cpu = attachPopover(
    h('button', 'badge warning', icon('chip'), h('span', {}, 'Rendered on a CPU')),
    () => [
      h('h2', {}, 'Rendered on a CPU'),
      h(
        'p',
        {},
        `The daemon is not using a GPU: it draws with ${connection.hello.value?.device}. Pictures are the same, but slower, and coarser while things move. Run “oriel doctor” on its machine to see why.`,
      ),
    ],
  );
  cpu.ariaLabel = 'Rendered on a CPU';
  const title = 'This link may look, but not change or steer the scene';
  const viewOnly = h('span', { class: 'badge', title }, icon('lock'), h('span', {}, 'View only'));
  watch([connection.hello], () => {
    cpu.hidden = !connection.hello.value?.software;
    viewOnly.hidden = connection.hello.value?.role !== 'view';
  });
  return [viewOnly, cpu];
}

/** @param {Viewer} viewer */
function shareButton(viewer) {
  const opener = button('link', 'Share', () => {});
  opener.classList.add('primary', 'share');
  opener.ariaLabel = 'Share';
  watch([viewer.connection.hello], () => (opener.disabled = !viewer.connection.hello.value));
  return attachPopover(opener, () => {
    const hello = viewer.connection.hello.value;
    const link = h('input', { readonly: true, 'aria-label': 'Link' });
    link.addEventListener('focus', () => link.select());
    const edit = h('input', { type: 'checkbox', role: 'switch' });
    const update = () => {
      const token = edit.checked ? viewer.token : (hello?.view_token ?? '');
      link.value = linkTo(token, hello?.scene, viewer.save());
    };
    edit.addEventListener('change', update);
    update();
    const copy = button('copy', 'Copy', async () => {
      link.select();
      // An insecure origin has no clipboard.
      if (!navigator.clipboard) return toast('The link is selected: copy it with the keyboard.');
      await navigator.clipboard.writeText(link.value);
      toast(edit.checked ? 'Copied a link that may edit and steer.' : 'Copied a view-only link.');
    });
    return [
      h('h2', {}, 'Share this view'),
      h('p', {}, 'Whoever opens the link starts from what you see, with a camera of their own.'),
      h('div', 'actions', link, copy),
      hello?.role === 'edit' &&
        h('label', 'row', h('span', 'name', 'Let them edit and steer'), edit),
    ];
  });
}

/** @param {Stage} stage */
function screenshotButton(stage) {
  return attachPopover(
    iconButton('camera', 'Screenshot', () => {}, 'P'),
    (close) => [
      h('h2', {}, 'Screenshot at full quality'),
      ...[undefined, [1920, 1080], [3840, 2160]].map((size) =>
        menuItem(size?.join(' × ') ?? 'At this view’s size', size ? '' : 'P', () => {
          stage.screenshot(size);
          close();
        }),
      ),
    ],
  );
}

/**
 * @param {Viewer} viewer
 * @param {Stage} stage
 * @param {Layout} layout
 * @param {() => void} showHelp
 */
export function topBar(viewer, stage, layout, showHelp) {
  const left = iconButton('left', 'Scene panel', () => layout.toggleLeft(), '[');
  const right = iconButton('right', 'Side panel', () => layout.toggleRight(), ']');
  watch([layout.left, layout.right], () => {
    setPressed(left, layout.left.value);
    setPressed(right, layout.right.value);
  });
  return h(
    'header',
    'top-bar',
    h('h1', {}, icon('logo'), h('span', {}, 'Oriel')),
    scenePicker(viewer),
    ...badges(viewer),
    h('span', 'spacer'),
    presenceButton(viewer),
    shareButton(viewer),
    screenshotButton(stage),
    iconButton('help', 'Help', showHelp, '?'),
    h('span', 'panel-toggles', left, right),
  );
}

/** @type {(viewer: Viewer, kind: string) => import('../link/messages.js').Control[]} */
const controlsOf = ({ scene }, kind) =>
  scene.controls.value.filter((control) => control.kind === kind && control.connected);

/** @param {Viewer} viewer */
const isPaused = (viewer) => controlsOf(viewer, 'pause').some(({ value }) => value);

/**
 * Pauses or resumes, or steps, every producer that offers it.
 * @type {(viewer: Viewer, kind: 'pause' | 'step') => void}
 */
export function transport(viewer, kind) {
  const value = kind === 'pause' ? !isPaused(viewer) : undefined;
  if (!viewer.canEdit.value) return;
  for (const control of controlsOf(viewer, kind)) steer(viewer, control, value);
}

/** @param {Viewer} viewer */
function runState(viewer) {
  if (!viewer.connection.hello.value) return 'Offline';
  if (viewer.playhead.away.value) return 'Replay';
  if (!viewer.scene.state.value?.producers.some(({ connected }) => connected))
    return 'No simulation';
  return isPaused(viewer) ? 'Paused' : 'Live';
}

/**
 * @param {Viewer} viewer
 * @param {Stage} stage
 * @param {Layout} layout
 */
export function bottomBar(viewer, { meter }, layout) {
  const { scene, canEdit, connection, playhead } = viewer;
  const pause = iconButton('pause', 'Pause', () => transport(viewer, 'pause'), 'Space');
  const resume = iconButton('play', 'Resume', () => transport(viewer, 'pause'), 'Space');
  const step = iconButton('step', 'Single step', () => transport(viewer, 'step'), '.');
  watch([scene.controls, canEdit, playhead.away], () => {
    // In the past, the timeline has the buttons that count.
    const away = playhead.away.value;
    pause.hidden = away || controlsOf(viewer, 'pause').length === 0 || isPaused(viewer);
    resume.hidden = away || !isPaused(viewer);
    step.hidden = away || controlsOf(viewer, 'step').length === 0;
    pause.disabled = resume.disabled = step.disabled = !canEdit.value;
  });

  const state = h('span', 'run-state');
  const time = h('span', 'clock');
  const steps = h('span', 'muted steps');
  watch([scene.state, scene.controls, connection.hello, playhead.away], () => {
    const now = scene.state.value;
    setText(state, runState(viewer));
    if (state.dataset.state !== state.textContent) state.dataset.state = runState(viewer);
    setText(time, now ? `${fixed(now.time, 3)} s` : '');
    setText(steps, now ? `step ${count(now.step)}` : '');
  });

  const rates = h('button', {
    class: 'rates',
    title: 'Diagnostics (I)',
    onclick: () => layout.toggle('Stats'),
  });
  watch([meter.readings], () => {
    const { fps = 0, latency = NaN, megabits = 0 } = meter.readings.value.at(-1) ?? {};
    const parts = [
      latency >= 0 && `${fixed(latency, 0)} ms`,
      `${fixed(fps, fps < 10 ? 1 : 0)} frames/s`,
      `${number(megabits, 2)} Mbit/s`,
    ];
    setText(rates, fps > 0 ? parts.filter(Boolean).join('  ·  ') : 'Still');
  });
  return h(
    'footer',
    'bottom-bar',
    pause,
    resume,
    step,
    state,
    time,
    steps,
    h('span', 'spacer'),
    rates,
  );
}
