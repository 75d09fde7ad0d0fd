// Menus and other small panels that open from a button.
import { fill, h } from './dom.js';

/** @import { Child } from './dom.js' */

/**
 * Makes `opener` show what `content` builds. The browser closes it on Escape or a click elsewhere.
 * @param {HTMLButtonElement} opener
 * @param {(close: () => void) => Child[]} content
 */
export function attachPopover(opener, content) {
  const label = opener.getAttribute('aria-label') ?? opener.textContent ?? '';
  const panel = h('div', {
    class: 'popover',
    popover: 'auto',
    role: 'dialog',
    'aria-label': label,
  });
  document.body.append(panel);
  opener.popoverTargetElement = panel;
  opener.setAttribute('aria-haspopup', 'dialog');
  panel.addEventListener('beforetoggle', (event) => {
    if (/** @type {ToggleEvent} */ (event).newState !== 'open') return;
    fill(panel, ...content(() => panel.hidePopover()));
    const box = opener.getBoundingClientRect();
    panel.style.setProperty('--x', `${(box.left + box.right) / 2}px`);
    panel.style.setProperty('--y', `${box.bottom + 8}px`);
  });
  return opener;
}

/** @type {(label: Child, key: string, onclick: () => unknown) => HTMLButtonElement} */
export const menuItem = (label, key, onclick) =>
  h('button', { class: 'menu-item', onclick }, h('span', {}, label), key && h('kbd', {}, key));
