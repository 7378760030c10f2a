// What chooses the items that the Review page lists: the search box, the menu of kinds and the pages. Beside them are
// the buttons that decide all that the filter finds.
import { showConfirmation } from "./dialogs.js";
import { h, setChildren } from "./dom.js";
import { input, select } from "./fields.js";
import { row, stack } from "./layout.js";
import { kindChoices } from "./review-list.js";
import { pluralize } from "./text.js";
import { debounce } from "./timers.js";
import { button } from "./widgets.js";

const ITEMS_PER_PAGE = 50;

/** How long typing must pause before the list follows it. */
const TYPING_PAUSE_MS = 250;

/** Holds the filter, and turns it into a query for the server. */
export class ReviewFilters {
  /** The one kind of item that is listed: a doubt, a post's finding or "conflict". "" lists them all. */
  #kind = "";
  /** The words that the list was last asked for. The box may be ahead of them. */
  #search = "";
  /** How many items come before the page that is listed. */
  #offset = 0;
  #page;

  #searchInput = input("q", "", {
    type: "search",
    placeholder: "Search titles, text and addresses",
    "aria-label": "Search",
  });
  #controls = row();
  element = stack(this.#searchInput, this.#controls);
  /** The buttons for the previous and the next page, which go under the list. */
  pageButtons = h("div", { class: "padded row", hidden: true });

  /**
   * @param {object} page
   * @param {AbortSignal} page.signal
   * @param {() => unknown} page.onChange
   * @param {() => void} page.onDone The editor has finished with the filter, and wants the list.
   * @param {(path: string, body: object) => Promise<void>} page.decide
   * @param {() => boolean} page.isPublishing Whether the editor has asked to publish each story that is placed.
   */
  constructor(page) {
    this.#page = page;
    const applySearch = debounce(TYPING_PAUSE_MS, page.signal, () => this.#change(this.#kind, 0));
    this.#searchInput.addEventListener("input", applySearch);
    this.#searchInput.addEventListener("keydown", (event) => {
      if (event.key === "Enter") page.onDone();
    });
  }

  get query() {
    const query = new URLSearchParams({ q: this.#search, offset: `${this.#offset}`, limit: `${ITEMS_PER_PAGE}` });
    if (this.#kind) query.set("doubt", this.#kind);
    return query;
  }

  focus() {
    this.#searchInput.focus();
    this.#searchInput.select();
  }

  /**
   * Goes back a page if the last item of this one has gone, or to all kinds if the last of this kind has.
   * @param {ReviewQueue} queue
   * @returns {boolean} Whether the filter has changed, so that the queue must be fetched again.
   */
  widenIfUsedUp(queue) {
    if (queue.items.length > 0) return false;
    if (this.#offset > 0) {
      this.#offset -= ITEMS_PER_PAGE;
      return true;
    }
    if (this.#kind in kindChoices(queue)) return false;
    this.#kind = "";
    return true;
  }

  /**
   * @param {ReviewQueue} queue
   * @param {boolean} isInBackground A load in the background leaves the menu alone while the editor is using it.
   */
  render(queue, isInBackground) {
    this.element.hidden = queue.counts.length === 0;
    setChildren(
      this.pageButtons,
      this.#offset > 0 && button("Previous", () => this.#change(this.#kind, this.#offset - ITEMS_PER_PAGE)),
      queue.has_more && button("Next", () => this.#change(this.#kind, this.#offset + ITEMS_PER_PAGE)),
    );
    this.pageButtons.hidden = this.pageButtons.children.length === 0;
    if (isInBackground && this.#controls.contains(document.activeElement)) return;

    const menu = select("kind", kindChoices(queue), this.#kind, { class: "grow", "aria-label": "Kind of row" });
    menu.addEventListener("change", () => this.#change(menu.value, 0));
    setChildren(this.#controls, menu, this.#bulkButtons(queue));
  }

  /**
   * @param {string} kind
   * @param {number} offset
   */
  #change(kind, offset) {
    this.#kind = kind;
    this.#offset = offset;
    this.#search = this.#searchInput.value.trim();
    this.#page.onChange();
  }

  /**
   * Each button keeps the filter and the count that it was made for, so it never decides rows that were not listed.
   * @param {ReviewQueue} queue
   * @returns {Child}
   */
  #bulkButtons(queue) {
    const listed = { query: this.query, kind: this.#kind, count: queue.row_count };
    const isFiltered = this.#kind !== "" || this.#search !== "";
    const allSureCount = queue.findings.find(({ finding }) => finding === "sure")?.count ?? 0;
    const listedSureCount = this.#kind === "sure" ? listed.count : 0;
    const sureCount = isFiltered ? listedSureCount : allSureCount;
    const acceptLabel = `Accept ${sureCount.toLocaleString()} sure`;
    return [
      sureCount > 0 && button(acceptLabel, () => this.#acceptSure(listed.query, sureCount)),
      isFiltered && listed.count > 0 && button("Leave all out", () => this.#dismissAll(listed)),
    ];
  }

  /**
   * @param {URLSearchParams} query
   * @param {number} count
   */
  async #acceptSure(query, count) {
    const publishing = this.#page.isPublishing()
      ? "They are published, as you have asked."
      : "They stay drafts, unless their import asked to publish them.";
    const isConfirmed = await showConfirmation({
      title: `Accept ${pluralize(count, "sure suggestion")}?`,
      body: `Each story gets its best place, and a few may be wrong. ${publishing} This can be undone.`,
      action: "Accept them",
    });
    if (isConfirmed) await this.#page.decide(`accept?${query}`, { count });
  }

  /** @param {{query: URLSearchParams, kind: string, count: number}} listed */
  async #dismissAll({ query, kind, count }) {
    const isConfirmed = await showConfirmation({
      title: `Leave ${pluralize(count, "row")} out?`,
      body: "Their stories stay, without these places. This can be undone.",
      action: "Leave them out",
    });
    if (isConfirmed) await this.#page.decide(`dismiss?${query}`, { doubt: kind || undefined, count });
  }
}
