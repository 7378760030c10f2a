// The Map tab of the settings, where an admin uploads an extract of OpenStreetMap to be the site's local map.
import { api, refreshSession } from "./api.js";
import { showConfirmation, showToast } from "./dialogs.js";
import { h, setChildren } from "./dom.js";
import { dropZone, uploadFile } from "./file-upload.js";
import { card, row, stack } from "./layout.js";
import { openStreetMapCredit } from "./place-names.js";
import { asSentence } from "./text.js";
import { formatDateTime } from "./time.js";
import { SECOND_MS, sleep } from "./timers.js";
import { button, externalLink, figure, linkButton, notice, small, softText } from "./widgets.js";

const POLL_MS = SECOND_MS / 2;
const BYTES_PER_MEGABYTE = 1024 * 1024;

const PURPOSE =
  "One extract of your region lets this server find addresses, suggest a place for each story from its own words, " +
  "and draw the streets. Nothing is sent to an outside service.";

/**
 * Shows the tab.
 * @param {HTMLElement} body
 * @param {AbortSignal} signal The tab stops following a build when this fires.
 */
export async function showMapTab(body, signal) {
  const tab = new MapTab(signal);
  setChildren(body, tab.elements);
  await tab.refresh();
}

/** Shows the map in use, and takes an extract through its upload and its build. */
class MapTab {
  #mapHolder = stack();
  #uploadHolder = h("div", { class: "stack", "aria-live": "polite" });
  #signal;
  /** Whether the server was building a map when it was last asked. */
  #wasBuilding = false;
  /** It is kept from one answer to the next, so that a click on the button beside it is not lost to a redraw. */
  #buildProgress = h("progress", { max: 1, "aria-label": "Building the map" });

  /** @param {AbortSignal} signal */
  constructor(signal) {
    this.#signal = signal;
    this.elements = [card("Local map", this.#mapHolder), card("Upload an extract", this.#uploadHolder)];
  }

  /** Shows what the server has, and goes on asking for as long as it is building a map. */
  async refresh() {
    /** @type {LocalMapStatus} */
    const status = await api.get("/local-map");
    if (this.#signal.aborted) return;
    const isBuilding = status.upload?.state === "building";
    const hasBuildEnded = this.#wasBuilding && !isBuilding;
    // The session's copy of the settings says whether there is a map, and which geocoder is in use.
    if (hasBuildEnded) await refreshSession();
    if (hasBuildEnded && status.map && !status.upload) showToast("The map is ready.");

    if (!isBuilding || !this.#wasBuilding) {
      this.#showMap(status);
      this.#showUpload(status);
    }
    this.#wasBuilding = isBuilding;
    if (!isBuilding) return;
    this.#buildProgress.value = status.upload?.progress ?? 0;
    this.#refreshSoon();
  }

  async #refreshSoon() {
    await sleep(POLL_MS);
    if (this.#signal.aborted) return;
    // The build goes on even while the server cannot be reached, so the tab keeps asking.
    await this.refresh().catch(() => this.#refreshSoon());
  }

  /** @param {LocalMapStatus} status */
  #showMap({ map, fault }) {
    const removeButton = button("Remove the map", () => this.#remove(), { class: "quiet" });
    if (fault) return setChildren(this.#mapHolder, notice("bad", asSentence(fault)), row(removeButton));
    if (!map) return setChildren(this.#mapHolder, softText("There is no map yet. ", PURPOSE));

    const figures = h(
      "div",
      { class: "figures" },
      figure(map.streets.toLocaleString(), "streets", "info"),
      figure(map.addresses.toLocaleString(), "addresses", "info"),
      figure(map.places.toLocaleString(), "named places", "info"),
    );
    setChildren(
      this.#mapHolder,
      h("p", {}, "From ", h("strong", {}, map.name), `, imported ${formatDateTime(map.imported)}.`),
      figures,
      openStreetMapCredit(),
      row(linkButton("Import stories", "#/imports"), removeButton),
    );
  }

  /** @param {LocalMapStatus} status */
  #showUpload(status) {
    const { upload } = status;
    if (upload?.state === "building") {
      const explanation = h("p", {}, `Building the map from ${upload.name}. You may leave this page.`);
      return setChildren(this.#uploadHolder, explanation, this.#buildProgress, row(this.#cancelButton(upload)));
    }
    if (upload?.state === "smaller") {
      const confirmButton = button("Use the smaller map", () => this.#build(upload, { allowSmaller: true }));
      const warning = notice("warn", asSentence(upload.cause ?? ""), " The map in use has not changed.");
      return setChildren(this.#uploadHolder, warning, row(confirmButton, this.#cancelButton(upload)));
    }
    setChildren(this.#uploadHolder, upload && this.#failureNotice(upload), this.#chooser(status));
  }

  /** @param {MapUpload} upload One that has failed, or that some page began and has not finished. */
  #failureNotice(upload) {
    const message = upload.cause ?? `${upload.name} has not been uploaded whole`;
    return [notice("bad", asSentence(message), " Nothing has changed."), row(this.#cancelButton(upload, "Dismiss"))];
  }

  /** @param {LocalMapStatus} status */
  #chooser(status) {
    const megabytes = Math.floor(status.largest_size / BYTES_PER_MEGABYTE).toLocaleString();
    const hint = small(
      `An .osm.pbf file of up to ${megabytes} MB, as `,
      externalLink("Geofabrik", "https://download.geofabrik.de/"),
      " and ",
      externalLink("BBBike", "https://extract.bbbike.org/"),
      " offer. A newer extract replaces the map, and moves no pins.",
    );
    const onFiles = (/** @type {File[]} */ [file]) => file && this.#upload(file);
    return dropZone({ title: "Drop an extract here", buttonLabel: "Choose an extract", hint, onFiles });
  }

  /**
   * @param {MapUpload} upload
   * @param {string} [label]
   */
  #cancelButton(upload, label = "Cancel") {
    return button(label, async () => {
      await api.delete(uploadPath(upload));
      // While a build is being followed, the next answer shows the change.
      if (!this.#wasBuilding) await this.refresh();
    });
  }

  /** @param {File} file */
  async #upload(file) {
    const progressBar = h("progress", { max: Math.max(file.size, 1), value: 0, "aria-label": "Uploading" });
    const chooser = this.#uploadHolder.lastElementChild;
    setChildren(this.#uploadHolder, h("p", {}, `Uploading ${file.name}. Keep this page open.`), progressBar);
    try {
      /** @type {MapUpload} */
      const upload = await api.post("/local-map/uploads", { name: file.name, size: file.size });
      await uploadFile(file, uploadPath(upload), progressBar);
      await this.#build(upload, { allowSmaller: false });
    } catch (/** @type {any} */ error) {
      setChildren(this.#uploadHolder, notice("bad", asSentence(error.message)), chooser);
    }
  }

  /**
   * @param {MapUpload} upload
   * @param {{allowSmaller: boolean}} options Whether the admin has confirmed a map with far less than the one in use.
   */
  async #build(upload, { allowSmaller }) {
    await api.post(`${uploadPath(upload)}/build`, { allow_smaller: allowSmaller });
    // A small map may be ready before the server is next asked.
    await this.refresh();
    if (!this.#wasBuilding) await refreshSession();
  }

  async #remove() {
    const isRemoved = await showConfirmation({
      title: "Remove the map?",
      body: "Stories keep their places. The map's streets, its address search and its suggestions stop.",
      action: "Remove",
      onConfirm: () => api.delete("/local-map"),
    });
    if (!isRemoved) return;
    await refreshSession();
    if (!this.#wasBuilding) await this.refresh();
  }
}

/** @param {MapUpload} upload */
function uploadPath(upload) {
  return `/local-map/uploads/${upload.id}`;
}
