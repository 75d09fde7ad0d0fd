/**
 * A value that says when it has changed.
 * @template T
 */
export class Signal {
  #value;
  /** @type {((value: T) => void)[]} */
  #listeners = [];

  /** @param {T} value */
  constructor(value) {
    this.#value = value;
  }

  get value() {
    return this.#value;
  }

  set value(value) {
    if (Object.is(value, this.#value)) return;
    this.#value = value;
    for (const listener of this.#listeners) listener(value);
  }

  /** @param {(value: T) => void} listener Is called after each change. */
  listen(listener) {
    this.#listeners.push(listener);
  }
}

/**
 * Calls `listener` now, and after each change to any of the signals.
 * @type {(signals: Signal<any>[], listener: () => void) => void}
 */
export function watch(signals, listener) {
  for (const signal of signals) signal.listen(listener);
  listener();
}

/**
 * A signal that this browser remembers, and keeps alike in all its tabs. Where storage is off or
 * full it lasts as long as the page.
 * @template T
 * @param {string} key
 * @param {T} initial
 */
export function remembered(key, initial) {
  const signal = new Signal(initial);
  const name = `oriel.${key}`;
  /** What is read is not written back, or two tabs could undo each other's changes. */
  let stored = initial;
  function read() {
    try {
      signal.value = stored = JSON.parse(localStorage.getItem(name) ?? 'null') ?? initial;
    } catch (error) {
      console.warn(error);
    }
  }
  read();
  window.addEventListener('storage', (event) => event.key === name && read());
  signal.listen((value) => {
    try {
      if (value !== stored) localStorage.setItem(name, JSON.stringify((stored = value)));
    } catch (error) {
      console.warn(error);
    }
  });
  return signal;
}

/** Gives a function that says whether its argument differs, as JSON, from that of its last call. */
export function changeDetector() {
  /** @type {string | undefined} */
  let last;
  return (/** @type {unknown} */ value) => {
    const before = last;
    last = JSON.stringify(value);
    return last !== before;
  };
}
