// Builds elements. Strings become text nodes, so no name from a scene is ever read as markup.
import { icon } from './icons.js';

/** @import { IconName } from './icons.js' */
/** @typedef {Node | string | null | undefined | false} Child */
/** @typedef {Record<string, string | number | boolean | undefined | ((event: any) => unknown)>} Props */

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Props | string} [props] Attributes and `onevent` listeners, or only the class.
 * @param {Child[]} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function h(tag, props = {}, ...children) {
  const element = document.createElement(tag);
  const entries = Object.entries(typeof props === 'string' ? { class: props } : props);
  for (const [name, value] of entries) {
    if (typeof value === 'function') element.addEventListener(name.slice(2), value);
    else if (value !== undefined && value !== false) element.setAttribute(name, String(value));
  }
  fill(element, ...children);
  return element;
}

/** @type {(element: Element, ...children: Child[]) => void} */
export function fill(element, ...children) {
  element.replaceChildren(...children.filter((c) => typeof c === 'string' || c instanceof Node));
}

/**
 * Touches the document only if the text differs, since many callers run once a frame.
 * @type {(element: Element, text: string) => void}
 */
export function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

/** @type {(element: Element, pressed: boolean) => void} */
export const setPressed = (element, pressed) => element.setAttribute('aria-pressed', `${pressed}`);

/** @type {(name: IconName, label: string, onclick: (event: MouseEvent) => unknown, key?: string) => HTMLButtonElement} */
export function iconButton(name, label, onclick, key) {
  const title = key ? `${label} (${key})` : label;
  return h('button', { class: 'icon-button', 'aria-label': label, title, onclick }, icon(name));
}

/** @type {(name: IconName | null, label: string, onclick: (event: MouseEvent) => unknown) => HTMLButtonElement} */
export const button = (name, label, onclick) =>
  h('button', { class: 'button', onclick }, name && icon(name), h('span', {}, label));

/** @type {(label: string, oninput: (text: string) => void) => HTMLElement} */
export function searchBox(label, oninput) {
  const input = h('input', { type: 'search', placeholder: label, 'aria-label': label });
  input.spellcheck = false;
  // The daemon folds only ASCII, so a lower-case "Ä" would match no name that has one.
  const folded = () => input.value.trim().replace(/[A-Z]/g, (letter) => letter.toLowerCase());
  input.addEventListener('input', () => oninput(folded()));
  return h('label', 'search', icon('search'), input);
}

/** @type {(title: string, ...children: Child[]) => HTMLElement} */
export const section = (title, ...children) =>
  h('section', 'section', h('h2', {}, title), ...children);

/** @type {(name: IconName, text: string) => HTMLElement} */
export const emptyNote = (name, text) => h('div', 'empty', icon(name), h('p', {}, text));

/**
 * Gives a list these choices, as [value, label], and leaves an open one alone if it has them.
 * @type {(select: HTMLSelectElement, choices: string[][], value: string) => void}
 */
export function setChoices(select, choices, value) {
  const key = JSON.stringify(choices);
  if (select.dataset.choices !== key) {
    select.dataset.choices = key;
    fill(select, ...choices.map(([value, label]) => h('option', { value }, label ?? value)));
  }
  select.value = value;
}

/**
 * Runs `work` once before the next paint, however often it is asked for; never in a hidden tab.
 * @param {() => void} work
 */
export function oncePerPaint(work) {
  let due = false;
  return () => {
    if (due) return;
    due = true;
    requestAnimationFrame(() => {
      due = false;
      work();
    });
  };
}

/**
 * Runs `work` at once, and then at most once in each interval. The last request is never lost.
 * @param {number} milliseconds
 * @param {() => void} work
 */
export function throttled(milliseconds, work) {
  let [resting, due] = [false, false];
  const ask = () => {
    due = resting;
    if (resting) return;
    resting = true;
    setTimeout(() => {
      resting = false;
      if (due) ask();
    }, milliseconds);
    work();
  };
  return ask;
}
