// The left side: nodes, layers, and places to look from.
import { toggled } from '../viewer.js';
import { button, fill, h, iconButton, section, setText } from '../widgets/dom.js';
import { count } from '../widgets/format.js';
import { icon } from '../widgets/icons.js';
import { Signal, changeDetector, remembered, watch } from '../widgets/signal.js';
import { Tree } from './tree.js';

/** @import { Viewer } from '../viewer.js' */
/** @typedef {{name: string, place: object}} Bookmark */

/** @param {Viewer} viewer */
function layersSection({ scene, hiddenLayers }) {
  const list = h('div', 'rows');
  const element = section('Layers', list);
  watch([scene.summary], () => {
    const { layers } = scene.summary.value;
    element.hidden = layers.length === 0;
    const rows = layers.map(({ name, nodes }) => {
      const onchange = () => (hiddenLayers.value = toggled(hiddenLayers.value, name));
      const label = name || 'default';
      const box = h('input', {
        type: 'checkbox',
        role: 'switch',
        'aria-label': `Layer ${label}`,
        onchange,
      });
      box.checked = !hiddenLayers.value.includes(name);
      return h('label', 'row', h('span', 'name', label), h('span', 'count', count(nodes)), box);
    });
    fill(list, ...rows);
  });
  return element;
}

/** This browser's bookmarks for the scene, and the scene's own cameras. */
class Places {
  #saved = new Signal(/** @type {Bookmark[]} */ ([]));
  #list = h('div', 'rows');
  #viewer;

  /** @param {Viewer} viewer */
  constructor(viewer) {
    this.#viewer = viewer;
    this.element = section('Bookmarks', this.#list);
    this.element.firstElementChild?.after(
      iconButton('plus', 'Bookmark this view', () => this.add(), 'B'),
    );
    const isNew = changeDetector();
    viewer.connection.hello.listen((hello) => {
      if (!hello || !isNew(hello.scene)) return;
      this.#saved = remembered(`bookmarks.${hello.scene}`, this.#saved.value);
      watch([this.#saved], () => this.#build());
    });
    viewer.scene.summary.listen(() => this.#build());
  }

  add() {
    const saved = this.#saved.value;
    let number = saved.length + 1;
    while (saved.some(({ name }) => name === `View ${number}`)) number++;
    this.#saved.value = [...saved, { name: `View ${number}`, place: this.#viewer.savePlace() }];
  }

  #build() {
    const { rig, scene } = this.#viewer;
    const cameras = scene.summary.value.cameras.map((name) => {
      return h(
        'div',
        'row',
        button('camera', name, () => rig.lookThrough(name)),
      );
    });
    const rows = [...this.#saved.value.map((bookmark, i) => this.#row(bookmark, i)), ...cameras];
    fill(this.#list, ...rows, rows.length === 0 && h('p', 'note', 'Press B to keep this view.'));
  }

  /**
   * @param {Bookmark} bookmark
   * @param {number} index
   */
  #row({ name, place }, index) {
    const saved = this.#saved;
    const go = button('bookmark', name, () => {
      this.#viewer.rig.leader.value = 0;
      this.#viewer.restorePlace(place, 400);
    });
    const rename = iconButton('pencil', `Rename ${name}`, () => {
      const input = h('input', { value: name, 'aria-label': 'Bookmark name', maxlength: 80 });
      input.addEventListener('keydown', ({ key }) => key === 'Enter' && input.blur());
      input.addEventListener('blur', () => {
        saved.value = saved.value.with(index, { name: input.value.trim() || name, place });
      });
      fill(row, icon('bookmark'), input);
      input.select();
    });
    const remove = iconButton('close', `Delete ${name}`, () => {
      saved.value = saved.value.filter((_, i) => i !== index);
    });
    const row = h('div', 'row', go, rename, remove);
    return row;
  }
}

/**
 * @param {Viewer} viewer
 * @param {Signal<boolean>} shown
 */
export function outlinePanel(viewer, shown) {
  const tree = new Tree(viewer, shown);
  const places = new Places(viewer);
  const totals = h('span', 'count');
  const showAll = button('eye', 'Show all', () => (viewer.hidden.value = []));
  watch([viewer.scene.state, viewer.hidden], () => {
    setText(totals, count(viewer.scene.state.value?.nodes ?? 0));
    showAll.hidden = viewer.hidden.value.length === 0;
  });
  const nodes = h('section', 'section nodes', h('h2', {}, 'Nodes', totals), showAll, tree.element);
  const label = { class: 'side left', 'aria-label': 'Scene' };
  return { element: h('aside', label, nodes, layersSection(viewer), places.element), tree, places };
}
