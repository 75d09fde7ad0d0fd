// The bar that scrubs through a scene's recording.
import { button, h, iconButton, setChoices, setPressed, setText } from '../widgets/dom.js';
import { count, fixed } from '../widgets/format.js';
import { watch } from '../widgets/signal.js';

/** @import { Moment } from '../link/messages.js' */
/** @import { Playhead } from '../playhead.js' */

const SPEEDS = [0.01, 0.05, 0.1, 0.25, 0.5, 1, 2, 4, 10, 100].map((x) => [`${x}`, `${x}×`]);

/** @type {(moment: Moment, withEpisode: boolean) => string} */
const describe = ({ time, episode }, withEpisode) =>
  `${withEpisode ? `episode ${count(episode)}, ` : ''}${fixed(time, 3)} s`;

/**
 * It runs over steps and not time, which starts again with each episode.
 * @param {Playhead} playhead
 */
function scrubber(playhead) {
  const input = h('input', { type: 'range', min: 0, step: 1, 'aria-label': 'Timeline' });
  let held = false;
  const fillToThumb = () =>
    input.style.setProperty(
      '--filled',
      `${(100 * input.valueAsNumber) / (Number(input.max) || 1)}%`,
    );
  input.addEventListener('pointerdown', () => (held = true));
  for (const type of ['pointerup', 'pointercancel'])
    window.addEventListener(type, () => (held = false));
  input.addEventListener('input', () => {
    fillToThumb();
    playhead.goTo({ index: input.valueAsNumber });
  });
  watch([playhead.state], () => {
    const state = playhead.state.value;
    // Under a finger, neither the thumb nor the scale may move.
    if (!state || held) return;
    const at = state.at ?? state.last;
    input.max = `${state.last.index}`;
    input.value = `${at.index}`;
    input.ariaValueText = `step ${at.step}, ${describe(at, state.last.episode > 0)}`;
    fillToThumb();
  });
  return input;
}

/** @param {Playhead} playhead */
export function timelineBar(playhead) {
  const back = iconButton('stepBack', 'Step back', () => playhead.step(-1), ',');
  const forward = iconButton('step', 'Step forward', () => playhead.step(1), '.');
  const play = iconButton('play', 'Play the recording', () => playhead.togglePlay(), 'K');
  const pause = iconButton('pause', 'Pause the recording', () => playhead.togglePlay(), 'K');
  const loop = iconButton('loop', 'Loop', () => playhead.toggleLoop());
  const speed = h('select', { 'aria-label': 'Speed', title: 'Simulation seconds a second' });
  speed.addEventListener('change', () => playhead.setSpeed(Number(speed.value)));
  const live = button(null, 'Live', () => playhead.goLive());
  live.classList.add('go-live');
  live.title = 'Back to live (L)';
  const [now, end] = [h('span', 'now'), h('span', 'muted end')];
  const element = h(
    'section',
    { class: 'timeline', 'aria-label': 'Recording' },
    h('span', 'transport', back, play, pause, forward),
    now,
    scrubber(playhead),
    end,
    speed,
    loop,
    live,
  );

  watch([playhead.state, playhead.speed, playhead.loop], () => {
    const state = playhead.state.value;
    element.hidden = !state;
    if (!state) return;
    const { at, last } = state;
    play.hidden = playhead.playing;
    pause.hidden = !playhead.playing;
    back.disabled = (at ?? last).index === 0;
    forward.disabled = !at || at.index >= last.index;
    const longest = describe(last, last.episode > 0);
    setText(now, describe(at ?? last, last.episode > 0));
    setText(end, longest);
    // So that the scale does not shift as digits come and go.
    now.style.minWidth = `${longest.length * 0.9}ch`;
    setChoices(speed, SPEEDS, `${playhead.speed.value}`);
    setPressed(loop, playhead.loop.value);
    live.hidden = state.replay;
    setPressed(live, !at);
  });
  return element;
}
