// The Review page: the queue of imported rows that need a person, the worst first.
//
// Rows that share a doubtful position are one item. The editor puts a pin where they belong and places them, or
// dismisses them, which the buttons call "leaving out". A story is an item too if it has "conflicts": fields that both
// an editor and the file or feed that it came from have changed.
//
// An item's `doubt` names what is wrong with it, such as "no_match" for an address that was not found. Its `subject` is
// the key by which the server knows its rows. Its `candidates` are the positions that the server suggests. "Geocoding"
// is the server's looking up of addresses, which goes on in the background and changes the queue.
//
// An item with a `finding` is a "post": a story that came with no location. Its candidates are the places that its own
// words name, which the server also finds in the background.
import { api } from "./api.js";
import { h, setChildren } from "./dom.js";
import { checkbox } from "./fields.js";
import { heading, sidePanel } from "./layout.js";
import { notifyReviewQueueChanged } from "./navigation.js";
import { conflictForm } from "./review-conflict.js";
import { ReviewDecisions } from "./review-decisions.js";
import { itemDetails } from "./review-details.js";
import { ReviewFilters } from "./review-filters.js";
import { listenForShortcuts, shortcutsHint } from "./review-keys.js";
import { geocodingNotice, listItem, listItemId, suggestingNotice } from "./review-list.js";
import { ReviewMap } from "./review-map.js";
import { showLearnedNames } from "./review-names.js";
import { PostPanel } from "./review-post.js";
import { session } from "./session.js";
import { repeatEvery } from "./timers.js";
import { button, emptyState, linkButton } from "./widgets.js";

/** How often the queue is fetched again while the server is looking addresses up or searching posts. */
const POLL_MS = 1500;

/** Up to this width, the style sheets put the map above the list and not beside it. */
const NARROW_WINDOW_PIXELS = 800;

/**
 * Shows the queue, with its first item selected.
 * @param {View} view
 */
export async function showReviewPage(view) {
  const page = new ReviewPage(view);
  await page.load();
}

/** Keeps the list, the map and the details of the selected item in step. */
class ReviewPage {
  /** @type {ReviewItem[]} */
  #items = [];
  #selectedIndex = 0;
  /**
   * Where the selected item would be placed.
   * @type {Pin | undefined}
   */
  #pin;
  /**
   * The latest request for the queue, until it is answered.
   * @type {Promise<ReviewQueue> | undefined}
   */
  #pendingLoad;
  #isServerWorking = false;
  #signal;

  #filters;
  #decisions = new ReviewDecisions({
    selection: () => ({ index: this.#selectedIndex, item: this.#selectedItem }),
    afterDecision: () => this.#loadQueue().then(() => this.#focusList()),
    afterUndo: (selection) => this.#reloadAndReturnTo(selection),
  });
  #notices = h("div", { class: "stack" });
  #list = h("ul", { class: "list queue", role: "listbox", tabindex: 0, "aria-label": "Rows to review" });
  #emptyStateHolder = h("div");
  /** The checkbox is in no form, so its field name is empty. It starts unticked. */
  #publishCheckbox = checkbox("", "Publish each story once it is placed", false);
  #mapHolder = h("div");
  #details = h("section", { class: "padded stack", "aria-live": "polite" });
  #map;

  /**
   * What the keyboard and the buttons under the map can do.
   * @type {import("./review-keys.js").ReviewCommands}
   */
  #commands = {
    moveSelection: (step) => this.#select(this.#selectedIndex + step),
    chooseCandidate: (index) => this.#chooseCandidate(index),
    place: (storyId) => this.#place(storyId),
    dismiss: () => this.#dismiss(),
    undo: () => this.#decisions.undo(),
    focusList: () => this.#focusList(),
    focusSearch: () => this.#map.focusSearch(),
    focusMap: () => this.#map.focus(),
    focusFilter: () => this.#filters.focus(),
  };
  #postPanel = new PostPanel(this.#commands);

  /** @param {View} view */
  constructor({ root, signal }) {
    this.#signal = signal;
    this.#filters = new ReviewFilters({
      signal,
      onChange: () => this.#reloadAndSelect(0),
      onDone: () => this.#focusList(),
      decide: (path, body) => this.#decisions.send(path, { ...body, publish: this.#isPublishing }),
      isPublishing: () => this.#isPublishing,
    });
    const namesButton = button("Learned names", () => showLearnedNames().then(() => this.#loadQueue()), {
      class: "quiet",
    });
    const panel = sidePanel({
      header: [heading("Review", namesButton), this.#filters.element, this.#notices],
      body: h("div", { class: "scroll" }, this.#list, this.#filters.pageButtons, this.#emptyStateHolder),
      footer: h("footer", {}, this.#publishCheckbox, shortcutsHint()),
    });
    const mapAndDetails = h("div", { class: "map-and-details" }, this.#mapHolder, this.#details);
    setChildren(root, h("div", { class: "split review" }, panel, mapAndDetails));

    this.#map = new ReviewMap({
      holder: this.#mapHolder,
      signal,
      onPinMoved: (point) => this.#movePin(point),
      onCandidatePicked: (index) => this.#chooseCandidate(index),
      // The editor has clicked the map, away from the suggestions.
      onPointPicked: (point) => this.#pickPoint(point),
      // The map's search box has found an address.
      onFound: (point) => {
        this.#pickPoint(point);
        this.#list.focus();
      },
    });
    listenForShortcuts(this.#commands, signal);
    repeatEvery(POLL_MS, signal, () => this.#reloadWhileServerWorks());
  }

  /** Fetches the queue for the first time, and has the map draw the areas where nothing may alert, such as schools. */
  async load() {
    await Promise.all([this.#loadQueue(), this.#map.load()]);
    // The router gives the focus to a new page's autofocus element.
    this.#list.autofocus = this.#items.length > 0;
  }

  /** @returns {ReviewItem | undefined} Undefined if the queue is empty. */
  get #selectedItem() {
    return this.#items[this.#selectedIndex];
  }

  /** The selected item if it is one that needs a position, and not a story with conflicts. */
  get #itemToPlace() {
    const item = this.#selectedItem;
    return item?.conflicts ? undefined : item;
  }

  get #isPublishing() {
    return Boolean(this.#publishCheckbox.querySelector("input")?.checked);
  }

  // Loading and drawing the queue

  async #reloadWhileServerWorks() {
    if (this.#decisions.isBusy || this.#pendingLoad) return;
    if (this.#isServerWorking) await this.#loadQueue({ isInBackground: true });
  }

  /**
   * An item may come back at another index, as when undoing its lesson has changed the suggestions.
   * @param {import("./review-decisions.js").Selection} selection
   */
  async #reloadAndReturnTo({ index, item }) {
    await this.#reloadAndSelect(index);
    const newIndex = this.#items.findIndex((other) => isSameItem(other, item));
    if (newIndex >= 0) this.#select(newIndex);
  }

  /** @param {number} index */
  async #reloadAndSelect(index) {
    // With no items, the load has no selection to keep, and selects by the index alone.
    this.#items = [];
    this.#selectedIndex = index;
    await this.#loadQueue();
  }

  /**
   * Fetches the queue. The selected item stays selected if it is still there.
   * @param {{isInBackground?: boolean}} [options] A load in the background leaves alone whatever the person is using:
   *   the pin, the map and the filter's menu.
   * @returns {Promise<void>}
   */
  async #loadQueue({ isInBackground = false } = {}) {
    const queue = await this.#fetchQueue();
    if (!queue || this.#signal.aborted) return;

    const previousItem = this.#selectedItem;
    this.#items = queue.items;
    this.#isServerWorking = isServerWorking(queue);
    if (this.#filters.widenIfUsedUp(queue)) return this.#loadQueue();

    this.#filters.render(queue, isInBackground);
    this.#renderList(queue);
    this.#restoreSelection(previousItem, isInBackground);
    notifyReviewQueueChanged();
  }

  /** @returns {Promise<ReviewQueue | undefined>} Undefined if a later request has been made in the meantime. */
  async #fetchQueue() {
    const request = api.get(`/review?${this.#filters.query}`);
    this.#pendingLoad = request;
    try {
      const queue = await request;
      return this.#pendingLoad === request ? queue : undefined;
    } finally {
      if (this.#pendingLoad === request) this.#pendingLoad = undefined;
    }
  }

  /** @param {ReviewQueue} queue */
  #renderList({ items, counts, geocoding, suggesting }) {
    const lines = items.map((item, index) => listItem(item, index, () => this.#select(index)));
    setChildren(this.#list, lines);
    setChildren(this.#emptyStateHolder, items.length === 0 && nothingListed(counts.length > 0));
    setChildren(this.#notices, geocodingNotice(geocoding), suggestingNotice(suggesting));
    this.#notices.hidden = this.#notices.children.length === 0;
  }

  // Selecting an item, and setting its pin

  /**
   * @param {ReviewItem | undefined} previousItem What was selected before the queue was fetched again.
   * @param {boolean} keepsPin Whether to leave the pin and the map as they are, if that item is still in the queue.
   */
  #restoreSelection(previousItem, keepsPin) {
    const index = this.#items.findIndex((item) => isSameItem(item, previousItem));
    if (index < 0) {
      // The selected item has left the queue, and the one that followed it now has its index.
      this.#select(this.#selectedIndex);
    } else if (keepsPin) {
      this.#highlight(index);
      this.#renderCandidatesIfChanged(previousItem);
    } else {
      this.#select(index);
    }
  }

  /** @param {ReviewItem | undefined} previousItem The selected item as it was last drawn. */
  #renderCandidatesIfChanged(previousItem) {
    const candidates = this.#selectedItem?.candidates ?? [];
    const hasSameCandidates = JSON.stringify(candidates) === JSON.stringify(previousItem?.candidates);
    if (hasSameCandidates && this.#selectedItem?.finding === previousItem?.finding) return;
    // With no pin there is no work to lose, so the item starts afresh, at its best suggestion.
    if (!this.#pin) return this.#select(this.#selectedIndex);
    this.#map.showCandidates(candidates);
    this.#renderDetails();
  }

  /**
   * Selects an item, and starts afresh with its map and its pin.
   * @param {number} index
   */
  #select(index) {
    this.#highlight(index);
    const isNarrow = innerWidth <= NARROW_WINDOW_PIXELS;
    const elementToReveal = isNarrow ? this.#mapHolder : this.#list.children[this.#selectedIndex];
    elementToReveal?.scrollIntoView({ block: "nearest" });

    const item = this.#selectedItem;
    const candidate = item && firstCandidate(item);
    this.#postPanel.start(item, candidate);
    this.#setPin(candidate);
    this.#map.showItem(item);
  }

  /**
   * Marks an item as the selected one in the list, and does nothing else.
   * @param {number} index An index beyond either end of the list selects the item at that end.
   */
  #highlight(index) {
    const lastIndex = this.#items.length - 1;
    this.#selectedIndex = Math.max(Math.min(index, lastIndex), 0);
    for (const [lineIndex, line] of [...this.#list.children].entries()) {
      line.ariaSelected = String(lineIndex === this.#selectedIndex);
    }
    this.#list.setAttribute("aria-activedescendant", listItemId(this.#selectedIndex));
  }

  /** @param {Pin | undefined} pin */
  #setPin(pin) {
    // A candidate has other fields too. They are dropped, since the pin is spread into the request that places rows.
    this.#pin = pin && { lat: pin.lat, lon: pin.lon, radius: pin.radius, polygons: pin.polygons };
    this.#map.showPin(this.#pin);
    this.#renderDetails();
  }

  /**
   * A circle keeps its size as it moves. An outline belongs where it was, so it is dropped.
   * @param {Point} point
   */
  #movePin(point) {
    this.#setPin({ ...point, radius: this.#pin?.polygons ? undefined : this.#pin?.radius });
  }

  /**
   * Starts a new pin, which is not one of the candidates.
   * @param {Point} point
   */
  #pickPoint({ lat, lon }) {
    if (!this.#itemToPlace) return;
    this.#postPanel.offerName(undefined);
    this.#setPin({ lat, lon });
    this.#focusList();
  }

  /** @param {number} index */
  #chooseCandidate(index) {
    const candidate = this.#selectedItem?.candidates[index];
    if (!candidate) return;
    this.#postPanel.offerName(candidate);
    this.#setPin(candidate);
    this.#map.moveTo(candidate);
    this.#focusList();
  }

  #renderDetails() {
    const item = this.#selectedItem;
    this.#details.hidden = !item;
    if (!item) return;
    if (item.finding) {
      this.#postPanel.render(item, this.#pin);
      // Putting the panel in again would lose the place in its text.
      if (!this.#details.contains(this.#postPanel.element)) setChildren(this.#details, this.#postPanel.element);
      return;
    }
    const content = item.conflicts
      ? conflictForm(item, (resolution) => this.#decisions.send("conflict", resolution))
      : itemDetails(item, this.#pin, this.#commands);
    setChildren(this.#details, content);
  }

  /** With the focus on the list, every shortcut works. */
  #focusList() {
    this.#list.focus({ preventScroll: true });
  }

  // Deciding

  /**
   * Places the selected item's rows at the pin.
   * @param {string} [storyId] The rows may belong to several stories. If this is given, only that story is placed, and
   *   the others stay in the queue.
   */
  async #place(storyId) {
    const item = this.#itemToPlace;
    if (!item || !this.#pin) return;
    const body = { subject: item.subject, ...this.#pin, story: storyId, publish: this.#isPublishing };
    await this.#decisions.send("place", { ...body, name: this.#postPanel.name });
  }

  async #dismiss() {
    const item = this.#itemToPlace;
    if (item) await this.#decisions.send("dismiss", { subject: item.subject });
  }
}

/**
 * Whether the server is changing the queue by itself. With no geocoder, addresses just wait, as posts do with no map.
 * @param {ReviewQueue} queue
 */
function isServerWorking({ geocoding, suggesting }) {
  const { geocoder } = session.site;
  const hasGeocoder = geocoder === "map" ? suggesting.has_map : geocoder !== "none";
  const isGeocoding = geocoding.addresses > 0 && hasGeocoder;
  return isGeocoding || (suggesting.has_map && suggesting.posts > 0);
}

/**
 * @param {ReviewItem} item
 * @param {ReviewItem | undefined} other
 */
function isSameItem(item, other) {
  return item.subject === other?.subject && item.doubt === other.doubt;
}

/**
 * Where an item's pin starts: at its best suggestion, if it has one.
 * @param {ReviewItem} item
 * @returns {Candidate | Suggestion | undefined}
 */
function firstCandidate(item) {
  // "no_pin" means that the row gave its position as a link to a map, and the link marks no spot. The only suggestion
  // is then the middle of the link's view. That is just somewhere to start looking, so the editor must set the pin.
  if (item.doubt === "no_pin") return undefined;
  return item.candidates[0];
}

/** @param {boolean} hasOtherItems Whether the queue has items that the filter hides. */
function nothingListed(hasOtherItems) {
  if (hasOtherItems) return emptyState("Nothing matches", "Try fewer words, or another kind of row.");
  const draftsButton = linkButton("See the drafts", "#/stories?state=draft", { isPrimary: true });
  return emptyState("Nothing to review", "Every imported row is on the map, or was left out.", draftsButton);
}
