// The selection's material, or any other material or light, as a form.
import { Refusal, oneAtATime } from '../link/connection.js';
import { h, section, setChoices, setText } from '../widgets/dom.js';
import { FieldPanel, prefixOf } from '../widgets/field_panel.js';
import { Signal, changeDetector, watch } from '../widgets/signal.js';

/** @import { Values } from '../link/messages.js' */
/** @import { Viewer } from '../viewer.js' */
/** @import { Field } from '../widgets/field_editors.js' */

/** Fields that show without opening a group. */
const BASIC = [
  'base_color',
  'metallic',
  'roughness',
  'emissive',
  'ior',
  'transmission',
  'enabled',
  'position',
  'direction',
  'intensity',
  'color',
  'temperature',
  'shadows',
];

/**
 * A texture slot is a group, and so are fields that start with one word, such as `sheen`.
 * @type {(field: Field, all: Field[]) => string}
 */
function groupOf(field, all) {
  if (prefixOf(field) || BASIC.includes(field.path)) return prefixOf(field);
  const [word] = field.path.split('_');
  const alike = all.filter((other) => !prefixOf(other) && other.path.split('_')[0] === word);
  return alike.length > 1 ? word : 'general';
}

/**
 * @param {Viewer} viewer
 * @param {Signal<boolean>} shown
 * @param {'material' | 'light'} kind
 * @param {string} title
 * @param {Signal<string>} name
 */
function namedForm({ connection, scene, canEdit }, shown, kind, title, name) {
  const values = new Signal(/** @type {Values} */ ({}));

  async function read() {
    const wanted = name.value;
    try {
      const answer = wanted ? await connection.request(kind, { name: wanted }) : null;
      if (wanted === name.value) values.value = answer?.values ?? {};
    } catch (error) {
      // It was removed, which the list is about to show.
      if (!(error instanceof Refusal)) throw error;
    }
  }
  const reread = oneAtATime(read);
  watch([name, shown, scene.revisions[kind]], () => shown.value && reread());

  const form = new FieldPanel(`Search ${kind} fields`, {
    value: (field) => values.value[field.path] ?? field.default,
    isSet: ({ path }) => path in values.value,
    editable: () => canEdit.value,
    async set({ path }, value) {
      await connection.request(`set_${kind}`, { name: name.value, values: { [path]: value } });
      await read();
    },
  });

  const select = h('select', { 'aria-label': title });
  select.addEventListener('change', () => (name.value = select.value));
  const note = h('p', 'note');
  const editor = h('div', {}, form.search, form.element);
  const element = section(title, h('div', 'padded', select), note, editor);
  watch([name, values, canEdit, scene.summary, scene.fields], () => {
    const names = new Set([...scene.summary.value[`${kind}s`], name.value].filter(Boolean));
    element.hidden = names.size === 0;
    setChoices(select, [['', `Choose a ${kind}…`], ...[...names].map((one) => [one])], name.value);
    setText(note, name.value && !canEdit.value ? 'This link may look, but not edit.' : '');
    editor.hidden = !name.value;
    if (!name.value) return;
    // Images cannot be chosen here, so a slot without one has nothing to adjust.
    const all = scene.fields.value[kind];
    const empty = all.filter(({ type, path }) => type === 'texture' && !(path in values.value));
    const unused = new Set(empty.map(prefixOf).filter(Boolean));
    form.show(
      all.filter((field) => !unused.has(prefixOf(field))),
      (field) => groupOf(field, all),
    );
  });
  return element;
}

/**
 * @param {Viewer} viewer
 * @param {Signal<boolean>} shown
 */
export function namedForms(viewer, shown) {
  const material = new Signal('');
  const isNew = changeDetector();
  viewer.selected.listen((body) => {
    if (isNew([body?.id, body?.material])) material.value = body?.material ?? '';
  });
  return [
    namedForm(viewer, shown, 'material', 'Material', material),
    namedForm(viewer, shown, 'light', 'Light', new Signal('')),
  ];
}
