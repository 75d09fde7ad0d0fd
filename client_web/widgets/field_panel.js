// A searchable form that is generated from a table of fields. Groups are built when first opened.
import { oneAtATime } from '../link/connection.js';
import { fill, h, iconButton, searchBox, setText } from './dom.js';
import { EDITORS } from './field_editors.js';
import { number, title } from './format.js';
import { icon } from './icons.js';

/** @import { Field } from './field_editors.js' */

/**
 * @typedef {object} Source The values that a form shows.
 * @property {(field: Field) => unknown} value What is in force.
 * @property {(field: Field) => boolean} [isSet] Whether there is something to reset.
 * @property {(field: Field, value: unknown) => Promise<unknown>} set Null resets.
 * @property {() => boolean} editable
 */

/** @param {Field} field */
function facts({ path, min, max, unit, default: initial }) {
  const range =
    min !== undefined && max !== undefined && `${number(min)} to ${number(max)} ${unit ?? ''}`;
  return [path, range, initial !== null && `default ${initial}`].filter(Boolean).join(' · ');
}

export class FieldRow {
  #editor;
  #reset;
  #error = h('p', { class: 'field-error', role: 'alert' });
  #source;
  /** @type {{value: unknown} | null} Shown until the daemon has answered. */
  #wanted = null;

  /**
   * @param {Field} field
   * @param {Source} source
   * @param {string} label
   * @param {string} [fullLabel] For those who do not see the group that it is in.
   */
  constructor(field, source, label, fullLabel = label) {
    this.field = field;
    this.#source = source;
    const send = oneAtATime(async (/** @type {{value: unknown}} */ wanted) => {
      try {
        await source.set(field, wanted.value);
        setText(this.#error, '');
      } catch (error) {
        setText(this.#error, /** @type {Error} */ (error).message);
        this.#error.scrollIntoView({ block: 'nearest' });
      }
      if (this.#wanted === wanted) this.#wanted = null;
      this.refresh();
    });
    /** @param {unknown} value */
    const change = (value) => {
      send((this.#wanted = { value }));
      this.refresh();
    };
    this.#editor = EDITORS[field.type](field, fullLabel, change);
    this.#reset = iconButton('reset', `Reset ${fullLabel}`, () => change(null));
    this.control = h('fieldset', {}, this.#editor.element);
    const name = field.doc
      ? this.#helpButton(label)
      : h('span', { class: 'field-name', title: label }, label);
    this.element = h('div', { class: `field ${field.type}`, 'data-path': field.path });
    fill(this.element, name, this.control, source.isSet && this.#reset, this.#error);
    this.refresh();
  }

  refresh() {
    const isSet = this.#source.isSet?.(this.field) ?? false;
    this.#editor.show(this.#wanted?.value ?? this.#source.value(this.field));
    this.control.disabled = !this.#source.editable();
    this.#reset.disabled = !isSet || this.control.disabled;
    this.element.classList.toggle('set', isSet);
  }

  /** @param {string} label */
  #helpButton(label) {
    const { field } = this;
    const help = h('p', 'field-help', field.doc, h('code', {}, facts(field)));
    const props = { class: 'field-name', title: field.doc, 'aria-expanded': 'false' };
    const button = h('button', props, label);
    button.addEventListener('click', () => {
      if (help.isConnected) help.remove();
      else this.element.append(help);
      button.ariaExpanded = `${help.isConnected}`;
    });
    return button;
  }
}

class Group {
  #body = h('div', 'group-body');
  /** @type {Map<Field, FieldRow>} */
  #rows = new Map();
  /** @type {Field[]} Those that the search leaves. */
  #matches = [];
  #opened = false;
  #searching = false;
  #name;
  #fields;
  #source;
  #opener;
  #switch;

  /**
   * @param {string} name Empty for fields that always show.
   * @param {Field[]} fields
   * @param {Source} source
   */
  constructor(name, fields, source) {
    this.#name = name;
    this.#fields = fields;
    this.#source = source;
    const enabled = fields.find(({ path }) => path === `${name}.enabled`);
    this.#switch = enabled && new FieldRow(enabled, source, '', title(name));
    const props = { title: enabled?.doc, onclick: () => this.#toggle() };
    this.#opener = h('button', props, icon('chevron'), title(name));
    const header = !!name && h('div', 'group-header', this.#opener, this.#switch?.control);
    this.element = h('div', 'group', header, this.#body);
    this.filter([]);
  }

  /** @param {string[]} words */
  filter(words) {
    this.#searching = words.length > 0;
    this.#matches = this.#fields.filter(({ path, doc }) => {
      const text = `${path} ${title(path)} ${doc}`.toLowerCase();
      return words.every((word) => text.includes(word));
    });
    this.element.hidden = this.#matches.length === 0;
    this.#build();
  }

  refresh() {
    this.#switch?.refresh();
    for (const row of this.#rows.values()) if (row.element.isConnected) row.refresh();
    this.element.classList.toggle(
      'set',
      this.#fields.some((field) => this.#source.isSet?.(field)),
    );
  }

  #toggle() {
    this.#opened = !this.#opened && !this.#searching;
    this.#searching = false;
    this.#build();
  }

  #build() {
    const open = this.#opened || this.#searching || !this.#name;
    this.#opener.ariaExpanded = `${open}`;
    fill(this.#body, ...(open ? this.#matches : []).map((field) => this.#row(field).element));
    this.refresh();
  }

  /** @param {Field} field */
  #row(field) {
    const label = title(field.path.slice(field.path.indexOf('.') + 1));
    const row =
      this.#rows.get(field) ?? new FieldRow(field, this.#source, label, title(field.path));
    this.#rows.set(field, row);
    return row;
  }
}

export class FieldPanel {
  #list = h('div', 'groups');
  #nothing = h('p', 'note', 'Nothing matches.');
  /** @type {Group[]} */
  #groups = [];
  /** @type {Field[]} */
  #fields = [];
  /** @type {string[]} */
  #words = [];
  #source;

  /**
   * @param {string} searchLabel
   * @param {Source} source
   */
  constructor(searchLabel, source) {
    this.#source = source;
    this.search = searchBox(searchLabel, (text) => {
      this.#words = text.split(/\s+/).filter(Boolean);
      this.#filter();
    });
    this.element = h('div', {}, this.#list, this.#nothing);
  }

  /**
   * Shows the source's values again, and rebuilds the form if its fields differ.
   * @param {Field[]} fields
   * @param {(field: Field) => string} groupOf
   */
  show(fields, groupOf) {
    if (fields.length === this.#fields.length && fields.every((f, i) => f === this.#fields[i])) {
      for (const group of this.#groups) group.refresh();
      return;
    }
    this.#fields = fields;
    const names = fields.map(groupOf);
    this.#groups = [...new Set(['', ...names])].map((name) => {
      return new Group(
        name,
        fields.filter((_, i) => names[i] === name),
        this.#source,
      );
    });
    fill(this.#list, ...this.#groups.map(({ element }) => element));
    this.#filter();
  }

  #filter() {
    for (const group of this.#groups) group.filter(this.#words);
    this.#nothing.hidden = this.#groups.some(({ element }) => !element.hidden);
  }
}

/**
 * The part of the path before its dot, or empty.
 * @param {Field} field
 */
export const prefixOf = ({ path }) => path.slice(0, Math.max(path.indexOf('.'), 0));
