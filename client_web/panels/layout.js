// Which panels show. A wide page has one on each side; a narrow one has at most one, below.
import { h } from '../widgets/dom.js';
import { icon } from '../widgets/icons.js';
import { Signal, watch } from '../widgets/signal.js';

/** @import { Viewer } from '../viewer.js' */
/** @import { IconName } from '../widgets/icons.js' */

const NARROW = matchMedia('(max-width: 760px)');

export class Layout {
  left = new Signal(innerWidth >= 1100);
  right = new Signal(!NARROW.matches);
  tab = new Signal('Inspect');
  #tabs = h('nav', { class: 'tabs', 'aria-label': 'Panels' });
  #pages = h('div', 'pages');
  element = h('aside', { class: 'side right', 'aria-label': 'Details' }, this.#tabs, this.#pages);
  /** What a narrow page has in place of the tabs and the panels' switches. */
  dock = h('nav', { class: 'dock', 'aria-label': 'Panels' });
  #viewer;

  /** @param {Viewer} viewer */
  constructor(viewer) {
    this.#viewer = viewer;
    this.leftShown = this.#whileActive(this.left);
    this.dock.append(this.#button('tree', 'Scene', this.left, () => this.toggleLeft()));
    watch([this.left, this.right], () => {
      document.body.classList.toggle('left-open', this.left.value);
      document.body.classList.toggle('right-open', this.right.value);
    });
    NARROW.addEventListener('change', () => {
      if (NARROW.matches) this.left.value = this.right.value = false;
    });
  }

  /**
   * @param {string} name
   * @param {IconName} iconName
   * @param {(shown: Signal<boolean>) => HTMLElement} build A panel does no work unless `shown`.
   */
  addTab(name, iconName, build) {
    const open = new Signal(false);
    const content = build(this.#whileActive(open));
    const page = h('div', { class: 'page', role: 'region', 'aria-label': name }, content);
    this.#pages.append(page);
    this.#tabs.append(this.#button(iconName, name, open, () => (this.tab.value = name)));
    this.dock.append(this.#button(iconName, name, open, () => this.toggle(name)));
    watch([this.right, this.tab], () => {
      page.hidden = this.tab.value !== name;
      open.value = this.right.value && !page.hidden;
    });
  }

  toggleLeft() {
    this.left.value = !this.left.value;
    if (NARROW.matches) this.right.value = false;
  }

  toggleRight() {
    this.right.value = !this.right.value;
    if (NARROW.matches) this.left.value = false;
  }

  /** @param {string} name Shows that tab, or closes the panel if it shows. */
  toggle(name) {
    if (!this.right.value || this.tab.value === name) this.toggleRight();
    this.tab.value = name;
  }

  /** @param {Signal<boolean>} open */
  #whileActive(open) {
    const { active } = this.#viewer;
    const shown = new Signal(false);
    watch([open, active], () => (shown.value = active.value && open.value));
    return shown;
  }

  /**
   * @param {IconName} iconName
   * @param {string} name
   * @param {Signal<boolean>} open
   * @param {() => void} onclick
   */
  #button(iconName, name, open, onclick) {
    const button = h('button', { onclick }, icon(iconName), name);
    watch([open], () => (button.ariaExpanded = `${open.value}`));
    return button;
  }
}
