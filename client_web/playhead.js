// This viewer's own time in the scene's recording. The daemon plays; the page only gives orders.
import { oneAtATime } from './link/connection.js';
import { Signal } from './widgets/signal.js';
import { toast } from './widgets/toast.js';

/** @import { Connection } from './link/connection.js' */
/** @import { Timeline } from './link/messages.js' */

export class Playhead {
  /** Null unless the scene is being recorded or replayed. */
  state = new Signal(/** @type {Timeline | null} */ (null));
  /** Whether it shows a step of the recording, and not the live scene. */
  away = new Signal(false);
  /** What Play will use. */
  speed = new Signal(1);
  loop = new Signal(false);
  /**
   * Where to go once there is a timeline: from a link, or from before the connection was lost.
   * @type {{index?: number, time?: number, episode?: number, speed?: number} | null}
   */
  #wanted = null;
  #isFirst = true;
  #connection;

  /** @param {Connection} connection */
  constructor(connection) {
    this.#connection = connection;
    /** Of many in a row, as from a drag, only the last is sure to be sent. */
    this.goTo = oneAtATime((/** @type {object} */ place) => this.#order({ ...place, speed: 0 }));
    connection.on('timeline', (state) => {
      this.#take(state);
      if (this.#wanted) this.#order({ speed: 0, ...this.#wanted });
      this.#wanted = null;
    });
    connection.hello.listen((hello) => {
      const state = this.state.value;
      if (hello || !state) return;
      if (state.at) this.#wanted = { index: state.at.index, speed: state.speed };
      this.away.value = false;
      this.state.value = null;
    });
  }

  get playing() {
    return (this.state.value?.speed ?? 0) > 0;
  }

  /** From the end, or from live, it starts again. */
  togglePlay() {
    const state = this.state.value;
    if (!state) return;
    if (this.playing) return this.#order({ speed: 0 });
    const atEnd = !state.at || (state.replay && state.at.index === state.last.index);
    return this.#order({ index: atEnd ? 0 : undefined, speed: this.speed.value });
  }

  /** @param {number} by Steps. */
  step(by) {
    if (this.state.value && (by < 0 || this.away.value)) return this.#order({ by, speed: 0 });
  }

  /** @param {number} speed */
  setSpeed(speed) {
    this.speed.value = speed;
    if (this.playing) return this.#order({ speed });
  }

  toggleLoop() {
    this.loop.value = !this.loop.value;
    if (this.away.value) return this.#order({});
  }

  goLive() {
    if (this.state.value?.replay === false) return this.#connection.request('live');
  }

  /** What a link keeps. */
  save() {
    return this.state.value?.at?.index ?? this.#wanted?.index;
  }

  /** @param {any} saved From a link, so of any shape. */
  restore(saved) {
    const { moment, time, episode } = saved ?? {};
    if (Number.isInteger(moment)) this.#wanted = { index: moment };
    else if (Number.isFinite(time) || Number.isInteger(episode)) this.#wanted = { time, episode };
  }

  /** @param {object} keys */
  async #order(keys) {
    this.#take(await this.#connection.request('seek', { loop: this.loop.value, ...keys }));
  }

  /** @param {Timeline} state */
  #take(state) {
    const known = this.state.value?.warnings ?? [];
    for (const warning of state.warnings) if (!known.includes(warning)) toast(warning, true);
    // A replay starts by itself, and goes round.
    if (this.#isFirst && state.replay) this.loop.value = true;
    this.#isFirst = false;
    this.away.value = state.at !== null;
    this.state.value = state;
  }
}
