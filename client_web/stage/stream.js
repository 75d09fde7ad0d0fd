// One of the daemon's views: sends what has changed, and decodes what comes back.
import { Decoder } from '../link/decoder.js';

/** @import { Connection, Refusal } from '../link/connection.js' */
/** @import { Frame } from '../link/messages.js' */

/**
 * @typedef {Record<string, any>} Wish The keys of a `view` request.
 * @typedef {object} Shown
 * @property {Frame} frame
 * @property {Wish | undefined} wish The one that the frame answers.
 * @property {number} latency Milliseconds since that was sent, or NaN if it was answered before.
 * @property {number} decoding Milliseconds.
 * @typedef {object} Listener
 * @property {(image: CanvasImageSource, shown: Shown) => void} onImage
 * @property {(key: string, error: Refusal) => void} onRefused
 * @property {(error: unknown, wasWorking: boolean) => void} onBroken
 */

let opened = 0;

export class Stream {
  number = ++opened;
  #connection;
  #decoder;
  #listener;
  /** @type {Record<string, string>} The last value sent for each key, as JSON. */
  #sent = {};
  /** @type {{tag: number, at: number, wish: Wish}[]} From the last one shown. */
  #updates = [];
  #tag = 0;
  #sequence = 0;
  #videoFrames = 0;

  /**
   * @param {Connection} connection
   * @param {Listener} listener
   */
  constructor(connection, listener) {
    this.#connection = connection;
    this.#listener = listener;
    this.#decoder = new Decoder(
      (frame, image, arrived) => this.#show(frame, image, arrived),
      (error) => listener.onBroken(error, this.#videoFrames > 30),
    );
  }

  /** @param {Wish} wish */
  update(wish) {
    const changes = Object.entries(wish).filter(
      ([key, value]) => this.#sent[key] !== JSON.stringify(value),
    );
    for (const [key, value] of changes) this.#sent[key] = JSON.stringify(value);
    if (changes.length === 0) return;
    const tag = ++this.#tag;
    if (this.#updates.push({ tag, at: performance.now(), wish }) > 1000) this.#updates.shift();
    this.#send(Object.fromEntries(changes), tag).catch(() => {
      // A refusal undoes the whole request, so one bad key, as from an old link, would cost all.
      for (const [key] of changes) {
        if (!this.#sent[key]) continue;
        this.#send({ [key]: JSON.parse(this.#sent[key]) }, this.#tag).catch((error) =>
          this.#listener.onRefused(key, error),
        );
      }
    });
  }

  /** @param {Frame} frame */
  receive(frame) {
    this.#decoder.decode(frame);
  }

  close() {
    this.#decoder.close();
    this.#sent = {};
    if (this.#tag > 0) this.#connection.send('close_view', { view: this.number });
  }

  /**
   * @param {Wish} keys
   * @param {number} tag
   */
  #send(keys, tag) {
    return this.#connection.request('view', { ...keys, view: this.number, tag });
  }

  /**
   * @param {Frame} frame
   * @param {CanvasImageSource} image
   * @param {number} arrived
   */
  #show(frame, image, arrived) {
    if (frame.sequence <= this.#sequence) return;
    this.#sequence = frame.sequence;
    if (frame.codec === 'h264') this.#videoFrames++;
    const now = performance.now();
    const decoding = now - arrived;
    this.#connection.send('ack', {
      view: this.number,
      sequence: frame.sequence,
      held_ms: decoding,
    });

    this.#updates = this.#updates.filter(({ tag }) => tag >= frame.tag);
    const update = this.#updates.find(({ tag }) => tag === frame.tag);
    const latency = now - (update?.at ?? NaN);
    if (update) update.at = NaN;
    this.#listener.onImage(image, { frame, wish: update?.wish, latency, decoding });
  }
}
