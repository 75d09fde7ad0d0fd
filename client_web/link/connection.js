// The WebSocket to the daemon: requests, events, and connecting again.
import { Signal } from '../widgets/signal.js';
import { credentials } from './handshake.js';

/** @import { Events, Hello, Results } from './messages.js' */

/** A link that has been silent for this long is asked for a sign of life, and then given as long. */
const PATIENCE_MS = 15_000;

/** The daemon's refusal, or the code `disconnected`. */
export class Refusal extends Error {
  /** @param {{code: string, reason: string, path?: string}} error */
  constructor({ code, reason, path }) {
    super(reason);
    this.code = code;
    this.path = path ?? '';
  }
}

const disconnected = () => new Refusal({ code: 'disconnected', reason: 'Not connected.' });

/** @param {string | ArrayBuffer} data */
function parse(data) {
  if (typeof data === 'string') return JSON.parse(data);
  const size = new DataView(data).getUint32(0, true);
  const header = JSON.parse(new TextDecoder().decode(new Uint8Array(data, 4, size)));
  return { ...header, payload: new Uint8Array(data, 4 + size) };
}

export class Connection {
  /** The daemon's greeting, while connected. */
  hello = new Signal(/** @type {Hello | null} */ (null));
  /** Why it is not connected; null before the first attempt has ended. */
  failure = new Signal(/** @type {Refusal | null} */ (null));

  /** @type {WebSocket | null} */
  #socket = null;
  /** @type {Map<number, {resolve: (result: any) => void, reject: (error: Refusal) => void}>} */
  #waiting = new Map();
  /** @type {Map<string, ((event: any) => void)[]>} */
  #listeners = new Map();
  #requests = 0;
  #failures = 0;
  #timer = 0;
  /** Periods of PATIENCE_MS that have ended since the last message. */
  #silence = 0;
  #greeting;

  /** @param {{token: string, scene?: string}} greeting */
  constructor(greeting) {
    this.#greeting = greeting;
    const retry = () => this.failure.value?.code !== 'unauthorized' && this.open();
    document.addEventListener('visibilitychange', retry);
    window.addEventListener('online', retry);
  }

  /** Connects, unless it is connected or the page is hidden. */
  open() {
    if (this.#socket || document.hidden) return;
    clearTimeout(this.#timer);
    const socket = new WebSocket(new URL('ws', location.href).href.replace(/^http/, 'ws'));
    this.#socket = socket;
    this.#silence = 0;
    this.#timer = setInterval(() => this.#checkPulse(), PATIENCE_MS);
    socket.binaryType = 'arraybuffer';
    socket.onmessage = ({ data }) => this.#receive(parse(data));
    socket.onclose = () => this.#drop(disconnected());
    socket.onopen = () => this.#logIn(socket).catch(() => socket.close());
  }

  /** @param {WebSocket} socket */
  async #logIn(socket) {
    /** @type {(type: string, keys: object, resolve: (result: any) => void) => void} */
    const ask = (type, keys, resolve) => {
      this.#waiting.set(++this.#requests, { resolve, reject: (error) => this.#drop(error) });
      socket.send(JSON.stringify({ type, request: this.#requests, ...keys }));
    };
    const { token, scene } = this.#greeting;
    const keys = await credentials(token, (its) => new Promise((to) => ask('challenge', its, to)));
    if (socket !== this.#socket) return;
    if (!keys) return this.#drop(new Refusal({ code: 'unauthorized', reason: 'Unknown token.' }));
    // Not a promise, so that `hello` is set before the events that follow it are handled.
    ask('hello', { ...keys, scene }, (hello) => {
      this.#failures = 0;
      this.#greeting.scene = hello.scene;
      this.failure.value = null;
      this.hello.value = hello;
    });
  }

  /**
   * @template {keyof Events} Type
   * @param {Type} type
   * @param {(event: Events[Type]) => void} listener
   */
  on(type, listener) {
    this.#listeners.set(type, [...(this.#listeners.get(type) ?? []), listener]);
  }

  /**
   * Wants no answer, and does nothing while disconnected.
   * @param {string} type
   * @param {object} keys
   */
  send(type, keys) {
    if (this.hello.value) this.#socket?.send(JSON.stringify({ type, ...keys }));
  }

  /**
   * @template {keyof Results} Type
   * @param {Type} type
   * @param {object} [keys]
   * @returns {Promise<Results[Type]>} Rejects with a `Refusal`.
   */
  request(type, keys) {
    if (!this.hello.value) return Promise.reject(disconnected());
    return new Promise((resolve, reject) => {
      this.#waiting.set(++this.#requests, { resolve, reject });
      this.send(type, { ...keys, request: this.#requests });
    });
  }

  /** @param {any} message */
  #receive(message) {
    this.#silence = 0;
    const waiter = this.#waiting.get(message.request);
    this.#waiting.delete(message.request);
    if (waiter && message.type === 'error') waiter.reject(new Refusal(message));
    else if (waiter) waiter.resolve(message);
    else if (message.type === 'ping') this.#socket?.send('{"type":"ping"}');
    else if (!this.hello.value && message.type === 'error') this.#drop(new Refusal(message));
    else for (const listener of this.#listeners.get(message.type) ?? []) listener(message);
  }

  /** A tunnel that hangs closes nothing, and a page cannot see the WebSocket's own pings. */
  #checkPulse() {
    if (document.hidden) return;
    this.#silence++;
    if (this.#silence > 2 || !this.hello.value) this.#drop(disconnected());
    else if (this.#silence === 2) this.request('status').catch(() => {});
  }

  /** @param {Refusal} reason */
  #drop(reason) {
    const socket = this.#socket;
    if (!socket) return;
    this.#socket = socket.onopen = socket.onmessage = socket.onclose = null;
    socket.close();
    clearInterval(this.#timer);
    this.failure.value = reason;
    this.hello.value = null;
    for (const { reject } of this.#waiting.values()) reject(disconnected());
    this.#waiting.clear();
    if (reason.code === 'unauthorized') return;
    const wait = Math.min(250 * 1.5 ** this.#failures++, 3000) * (0.75 + Math.random() / 2);
    this.#timer = setTimeout(() => this.open(), wait);
  }
}

/**
 * Wraps `work` so that one call runs at a time. Of those made meanwhile only the last is kept, so
 * that a slow link never builds a queue.
 * @template {unknown[]} Arguments
 * @param {(...values: Arguments) => Promise<unknown>} work
 * @returns {(...values: Arguments) => Promise<void>}
 */
export function oneAtATime(work) {
  /** @type {Arguments | null} */
  let next = null;
  let running = false;
  return async (...values) => {
    next = values;
    if (running) return;
    running = true;
    while (next) {
      const current = next;
      next = null;
      await work(...current).catch(reportError);
    }
    running = false;
  };
}
