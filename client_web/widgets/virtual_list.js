// A list of any length that keeps elements only for the rows in sight.
import { fill, h, oncePerPaint } from './dom.js';

/** Browsers cap an element's height, Firefox at about 17 million pixels. */
const TALLEST = 8e6;

export class VirtualList {
  #spacer = h('div', { role: 'presentation' });
  #rows = h('div', { class: 'virtual-rows', role: 'presentation' });
  #count = 0;
  #rowHeight;
  #buildRow;
  #repaint = oncePerPaint(() => this.#paint());

  /**
   * @param {number} rowHeight CSS pixels.
   * @param {(index: number) => HTMLElement} buildRow
   */
  constructor(rowHeight, buildRow) {
    this.#rowHeight = rowHeight;
    this.#buildRow = buildRow;
    this.#spacer.append(this.#rows);
    this.element = h('div', { class: 'virtual-list', onscroll: this.#repaint }, this.#spacer);
    this.element.style.setProperty('--row', `${rowHeight}px`);
    new ResizeObserver(this.#repaint).observe(this.element);
  }

  /** @param {number} count The rows are built again, even if it is the same. */
  show(count) {
    this.#count = count;
    this.#spacer.style.height = `${Math.min(count * this.#rowHeight, TALLEST)}px`;
    this.#paint();
  }

  /**
   * @param {number} index
   * @param {number} margin Rows to keep in sight beside it, where there is room.
   */
  reveal(index, margin = 0) {
    const { clientHeight, scrollTop } = this.element;
    const [top, stretch] = [index * this.#rowHeight, this.#stretch()];
    const room = Math.min(margin * this.#rowHeight, (clientHeight - this.#rowHeight) / 2);
    const least = (top + this.#rowHeight + room - clientHeight) / stretch;
    this.element.scrollTop = Math.max(Math.min(scrollTop, (top - room) / stretch), least);
    this.#paint();
  }

  /** Pixels of rows for each pixel scrolled: 1, but for lists that are too tall. */
  #stretch() {
    const [height, sight] = [this.#count * this.#rowHeight, this.element.clientHeight];
    return height > TALLEST ? (height - sight) / (TALLEST - sight) : 1;
  }

  #paint() {
    const { clientHeight, scrollTop } = this.element;
    const top = scrollTop * this.#stretch();
    const first = Math.max(Math.floor(top / this.#rowHeight) - 4, 0);
    const end = Math.min(Math.ceil((top + clientHeight) / this.#rowHeight) + 4, this.#count);
    this.#rows.style.transform = `translateY(${scrollTop - top + first * this.#rowHeight}px)`;
    fill(this.#rows, ...Array.from({ length: end - first }, (_, i) => this.#buildRow(first + i)));
  }
}
