// The scene's nodes: search, selection, and visibility for this viewer.
import { h, iconButton, searchBox, setText } from '../widgets/dom.js';
import { count } from '../widgets/format.js';
import { icon } from '../widgets/icons.js';
import { changeDetector, watch } from '../widgets/signal.js';
import { VirtualList } from '../widgets/virtual_list.js';
import { Branch } from './branch.js';

/** @import { Viewer } from '../viewer.js' */
/** @import { Signal } from '../widgets/signal.js' */
/** @import { Source } from './branch.js' */

const ROW_HEIGHT = matchMedia('(pointer: coarse)').matches ? 36 : 26;

/** @type {Record<string, import('../widgets/icons.js').IconName>} */
const KIND_ICONS = {
  none: 'group',
  ellipsoid: 'sphere',
  capsule: 'cylinder',
  cylinder: 'cylinder',
  plane: 'plane',
  mesh: 'mesh',
};

/**
 * A model's parts repeat the names above them, which the tree already shows.
 * @type {(name: string, parent?: string) => string}
 */
function shortName(name, parent = '') {
  const shared = name.split('/').findIndex((part, i) => part !== parent.split('/')[i]);
  return name.split('/').slice(shared).join('/') || name;
}

export class Tree {
  #viewer;
  #shown;
  /** @type {Source} */
  #source;
  #roots;
  /** The roots, or what a search finds. */
  #top;
  #list = new VirtualList(ROW_HEIGHT, (row) => this.#buildRow(row));
  #note = h('p', { class: 'note', role: 'status' });
  /** The row that the keys act on. */
  #cursor = 0;

  /**
   * @param {Viewer} viewer
   * @param {Signal<boolean>} shown
   */
  constructor(viewer, shown) {
    this.#viewer = viewer;
    this.#shown = shown;
    this.#source = {
      read: (keys) => viewer.connection.request('nodes', keys),
      changed: () => this.#refresh(),
      revision: 0,
      open: new Set(),
    };
    this.#top = this.#roots = new Branch(this.#source, {});
    this.search = searchBox('Search nodes', (search) => {
      this.#top = search ? new Branch(this.#source, { search }) : this.#roots;
      this.#cursor = this.#list.element.scrollTop = 0;
      this.#top.load(0);
      if (!search) this.#revealSelection();
    });
    const list = this.#list.element;
    Object.assign(list, { role: 'tree', ariaLabel: 'Nodes', tabIndex: 0 });
    list.addEventListener('keydown', (event) => this.#onKey(event));
    // Rows are rebuilt at any time, even between a press and its release, so the list listens.
    list.addEventListener('pointerdown', (event) => list.setPointerCapture(event.pointerId));
    list.addEventListener('click', (event) => this.#onClick(event));
    this.element = h('div', 'tree', this.search, this.#note, list);

    watch([viewer.scene.treeRevision, shown], () => {
      this.#source.revision++;
      if (shown.value) this.#top.load(0);
    });
    watch([viewer.selection, viewer.hidden, viewer.hiddenLayers], () => this.#refresh());
    const isNew = changeDetector();
    watch([viewer.selected, shown], () => {
      const name = (shown.value && viewer.selected.value?.name) || '';
      if (isNew(name) && name) this.#revealSelection();
    });
  }

  #refresh() {
    if (!this.#shown.value) return;
    const { query, total, size } = this.#top;
    const matches = `${count(total)} ${total === 1 ? 'match' : 'matches'}`;
    setText(this.#note, query.search ? matches : '');
    this.#cursor = Math.max(0, Math.min(this.#cursor, size - 1));
    this.#list.element.setAttribute('aria-activedescendant', `node-${this.#cursor}`);
    this.#list.show(size);
  }

  async #revealSelection() {
    const path = this.#viewer.selected.value?.path;
    const row = path && this.#top === this.#roots ? await this.#roots.reveal(path) : -1;
    // A row that was clicked stays under the pointer.
    const clicked = row === this.#cursor;
    if (row >= 0) this.#cursor = row;
    this.#refresh();
    if (row >= 0) this.#list.reveal(row, clicked ? 0 : 6);
  }

  /** @param {number} row */
  #buildRow(row) {
    const { branch, position, node } = this.#top.at(row);
    if (!node) return h('div', 'node');
    const { hidden, hiddenLayers, selection } = this.#viewer;
    const { ancestors, query, total } = branch;
    const isHidden = hidden.value.includes(node.name);
    const unseen =
      [...ancestors, node.name].some((name) => hidden.value.includes(name)) ||
      hiddenLayers.value.includes(node.layer);
    const opens = node.children > 0 && !query.search;
    const eye = iconButton(
      isHidden ? 'eyeOff' : 'eye',
      `${isHidden ? 'Show' : 'Hide'} ${node.name}`,
      () => {},
    );
    eye.classList.add('visibility', isHidden ? 'off' : 'visible');
    eye.tabIndex = -1;
    const props = {
      class: `node${unseen ? ' unseen' : ''}${row === this.#cursor ? ' cursor' : ''}`,
      id: `node-${row}`,
      title: node.name,
      role: 'treeitem',
      'aria-label': node.name,
      'aria-level': ancestors.length + 1,
      'aria-posinset': position + 1,
      'aria-setsize': total,
      'aria-expanded': opens && `${this.#source.open.has(node.name)}`,
      'aria-selected': `${selection.value?.node === node.name}`,
    };
    const element = h(
      'div',
      props,
      h('span', 'twisty', opens && icon('chevron')),
      icon(KIND_ICONS[node.kind] ?? 'cube'),
      h('span', 'name', shortName(node.name, query.parent)),
      node.count !== 1 && h('span', 'count', `×${count(node.count)}`),
      eye,
    );
    element.style.setProperty('--depth', `${Math.min(ancestors.length, 10)}`);
    return element;
  }

  /** @param {MouseEvent} event */
  #onClick(event) {
    const target = document.elementFromPoint(event.clientX, event.clientY);
    const id = target?.closest('.node')?.id;
    if (!target || !id) return;
    this.#cursor = Number(id.slice('node-'.length));
    const { branch, position, node } = this.#top.at(this.#cursor);
    if (!node) return;
    if (target.closest('.visibility')) this.#viewer.toggleHidden(node.name);
    else if (target.closest('[aria-expanded] .twisty')) branch.toggle(position, node);
    else if (event.detail === 2) this.#viewer.frameSelection();
    else this.#viewer.selection.value = { node: node.name };
    this.#refresh();
  }

  /** @param {KeyboardEvent} event */
  #onKey(event) {
    const { branch, position, node } = this.#top.at(this.#cursor);
    const page = Math.floor(this.#list.element.clientHeight / ROW_HEIGHT);
    /** @type {Record<string, number>} */
    const steps = {
      ArrowDown: 1,
      ArrowUp: -1,
      PageDown: page,
      PageUp: -page,
      Home: -Infinity,
      End: Infinity,
    };
    if (event.key in steps) this.#cursor += steps[event.key];
    else if (!node) return;
    else if (event.key === 'Enter') this.#viewer.selection.value = { node: node.name };
    else if (event.key === ' ') this.#viewer.toggleHidden(node.name);
    else if (event.key === 'ArrowRight' || event.key === 'ArrowLeft') {
      const differs = this.#source.open.has(node.name) !== (event.key === 'ArrowRight');
      if (differs && node.children > 0 && !branch.query.search) branch.toggle(position, node);
    } else return;
    event.preventDefault();
    this.#refresh();
    this.#list.reveal(this.#cursor);
  }
}
