// The part of the node tree that is open, as numbered rows. Nodes are read from the daemon a page
// at a time, when a row of that page is asked for.

/** @import { Results, TreeNode } from '../link/messages.js' */

/**
 * @typedef {object} Source
 * @property {(keys: object) => Promise<Results['nodes']>} read
 * @property {() => void} changed
 * @property {number} revision Pages of another are shown until they have been read again.
 * @property {Set<string>} open The names of nodes whose children show.
 */

const PAGE = 200;

export class Branch {
  total = 0;
  /** @type {Map<number, {revision: number, nodes: TreeNode[]}>} */
  #pages = new Map();
  /** @type {Map<number, Branch>} Of the open children, by their position. */
  #below = new Map();
  #source;

  /**
   * @param {Source} source
   * @param {{parent?: string, search?: string}} query
   * @param {Branch | null} above
   */
  constructor(source, query, above = null) {
    this.#source = source;
    this.query = query;
    this.above = above;
  }

  /** @returns {number} Its rows, with those of its open children. */
  get size() {
    return this.#openChildren().reduce((sum, [, branch]) => sum + branch.size, this.total);
  }

  /** @returns {string[]} The names of the nodes that it lies under. */
  get ancestors() {
    return this.above ? [...this.above.ancestors, this.query.parent ?? ''] : [];
  }

  /**
   * @param {number} row
   * @returns {{branch: Branch, position: number, node?: TreeNode}} No node until it has been read.
   */
  at(row) {
    for (const [position, branch] of this.#openChildren()) {
      if (row <= position) break;
      if (row <= position + branch.size) return branch.at(row - position - 1);
      row -= branch.size;
    }
    const page = Math.floor(row / PAGE);
    this.load(page);
    return { branch: this, position: row, node: this.#pages.get(page)?.nodes[row % PAGE] };
  }

  /**
   * Opens the nodes above the last of `path`, and gives that one's row.
   * @param {{name: string, position: number}[]} path
   * @returns {Promise<number>}
   */
  async reveal([{ name, position }, ...rest]) {
    if (position >= this.total) await this.#read(Math.floor(position / PAGE));
    const inside = rest.length > 0 ? 1 + (await this.open(position, name, 0).reveal(rest)) : 0;
    const before = this.#openChildren().filter(([other]) => other < position);
    return before.reduce((sum, [, branch]) => sum + branch.size, position + inside);
  }

  /**
   * @param {number} position
   * @param {string} name
   * @param {number} children
   */
  open(position, name, children) {
    this.#source.open.add(name);
    let branch = this.#below.get(position);
    if (branch?.query.parent !== name) branch = new Branch(this.#source, { parent: name }, this);
    branch.total = children || branch.total;
    this.#below.set(position, branch);
    return branch;
  }

  /**
   * @param {number} position
   * @param {TreeNode} node
   */
  toggle(position, { name, children }) {
    if (this.#source.open.delete(name)) this.#below.delete(position);
    else this.open(position, name, children);
  }

  /** @param {number} page */
  load(page) {
    if (this.#pages.get(page)?.revision === this.#source.revision) return;
    this.#read(page).then(this.#source.changed, () => {
      // Its parent is gone, or the link is down. Either ends in a new revision.
    });
  }

  #openChildren() {
    return [...this.#below].filter(([at]) => at < this.total).sort(([a], [b]) => a - b);
  }

  /** @param {number} page */
  async #read(page) {
    const { revision, read, open } = this.#source;
    const entry = { revision, nodes: this.#pages.get(page)?.nodes ?? [] };
    this.#pages.set(page, entry);
    const { total, nodes } = await read({ ...this.query, offset: page * PAGE, limit: PAGE });
    this.total = total;
    entry.nodes = nodes;
    if (this.query.search) return;
    nodes.forEach(({ name, children }, i) => {
      if (open.has(name) && children > 0) this.open(page * PAGE + i, name, children);
      else this.#below.delete(page * PAGE + i);
    });
  }
}
