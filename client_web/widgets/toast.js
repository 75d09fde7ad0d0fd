import { h } from './dom.js';
import { icon } from './icons.js';

export const toasts = h('div', { class: 'toasts', role: 'status' });

/**
 * Shows a sentence for a few seconds.
 * @param {string} text
 */
export function toast(text, isError = false) {
  if ([...toasts.children].some((other) => other.textContent === text)) return;
  const note = h('div', isError ? 'toast error' : 'toast', isError && icon('warning'), text);
  toasts.append(note);
  if (toasts.children.length > 3) toasts.firstElementChild?.remove();
  setTimeout(() => note.remove(), isError ? 7000 : 3500);
}
