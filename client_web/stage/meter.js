// Measures the frames that arrive. Its timer stops when they do, unless the plots are open.
import { Signal } from '../widgets/signal.js';

/** @import { Shown } from './stream.js' */

/**
 * @typedef {object} Reading
 * @property {number} time Seconds.
 * @property {number} fps For each pane.
 * @property {number} latency Milliseconds from input to a decoded frame; NaN without input.
 * @property {number} rendering Milliseconds, as are the next three.
 * @property {number} encoding
 * @property {number} roundTrip
 * @property {number} decoding
 * @property {number} megabits A second.
 * @property {number} dropped Steps a second that no frame showed, for each pane.
 */

const INTERVAL_MS = 500;
/** A reading waits this long for a frame, so that a slow stream is not taken for a still one. */
const SLOWEST_SECONDS = 2;
export const HISTORY_SECONDS = 60;

const emptySums = () => ({
  frames: 0,
  bytes: 0,
  inputs: 0,
  latency: 0,
  rendering: 0,
  encoding: 0,
  roundTrip: 0,
  decoding: 0,
  dropped: 0,
});

export class Meter {
  readings = new Signal(/** @type {Reading[]} */ ([]));
  panes = 1;
  #sums = emptySums();
  #since = 0;
  #timer = 0;
  #held = false;

  /**
   * @param {Shown} shown
   * @param {number} dropped Steps skipped since the view's last frame.
   */
  count({ frame, latency, decoding }, dropped) {
    const sums = this.#sums;
    sums.frames++;
    sums.bytes += frame.payload.buffer.byteLength;
    sums.rendering += frame.stream.render_ms;
    sums.encoding += frame.stream.encode_ms;
    sums.roundTrip += frame.stream.round_trip_ms;
    sums.decoding += decoding;
    sums.dropped += dropped;
    if (!Number.isNaN(latency)) {
      sums.inputs++;
      sums.latency += latency;
    }
    this.#start();
  }

  /** @param {boolean} held Whether to take readings even while no frames come. */
  hold(held) {
    this.#held = held;
    if (held) this.#start();
  }

  #start() {
    if (this.#timer) return;
    this.#since = performance.now();
    this.#timer = setTimeout(() => this.#read(), INTERVAL_MS);
  }

  #read() {
    const { frames, bytes, inputs, latency, rendering, encoding, roundTrip, decoding, dropped } =
      this.#sums;
    const time = performance.now() / 1000;
    const seconds = time - this.#since / 1000;
    if (frames === 0 && seconds < SLOWEST_SECONDS) {
      this.#timer = setTimeout(() => this.#read(), INTERVAL_MS);
      return;
    }
    this.#sums = emptySums();
    this.#timer = 0;
    if (frames > 0 || this.#held) this.#start();
    this.readings.value = [
      ...this.readings.value.filter((reading) => reading.time > time - HISTORY_SECONDS),
      {
        time,
        fps: frames / seconds / this.panes,
        latency: latency / inputs,
        rendering: rendering / frames,
        encoding: encoding / frames,
        roundTrip: roundTrip / frames,
        decoding: decoding / frames,
        megabits: (bytes * 8e-6) / seconds,
        dropped: dropped / seconds / this.panes,
      },
    ];
  }
}
