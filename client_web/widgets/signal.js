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
 * A signal that this browser remembers. Where storage is off or full it lasts as long as the page.
 * @template T
 * @param {string} key
 * @param {T} initial
 */
export function remembered(key, initial) {
  const signal = new Signal(initial);
  try {
    signal.value = JSON.parse(localStorage.getItem(`oriel.${key}`) ?? 'null') ?? initial;
  } catch (error) {
    console.warn(error);
  }
  signal.listen((value) => {
    try {
      localStorage.setItem(`oriel.${key}`, JSON.stringify(value));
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
