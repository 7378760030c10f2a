// The zone on the Import page where files are dropped or chosen, and their upload.
import { api } from "./api.js";
import { h, setChildren } from "./dom.js";
import { input } from "./fields.js";
import { row, stack } from "./layout.js";
import { asSentence, pluralize } from "./text.js";
import { SECOND_MS, sleep } from "./timers.js";
import { button, notice, small } from "./widgets.js";

/**
 * A file is sent in parts of this size, which is small enough to arrive on a slow connection before the server's time
 * limit for one request.
 */
const PART_BYTES = 256 * 1024;

/**
 * A fast connection can meet the server's rate limit, so a part that fails is sent once more after this pause. Sending
 * a part twice is safe, since the server replaces what it has from that offset on.
 */
const RETRY_PAUSE_MS = 2 * SECOND_MS;

const BYTES_PER_KILOBYTE = 1000;

const FORMATS_HINT =
  "CSV, TSV, xlsx, GeoJSON, JSON, KML, KMZ, GPX, a zipped Shapefile, a GeoPackage, a feed, " +
  "or an export of WordPress, Ghost, Arc XP or Omeka, up to 256 MB. " +
  "Add a WordPress export and a spreadsheet of addresses together, and the posts get those addresses as their places.";

/** Collects files, and uploads them together as one new import. */
export class FileUploader {
  /** @type {File[]} */
  #files = [];
  /** The browser's file chooser, which the "Choose files" button opens. It needs no form name and no value. */
  #picker = input("", "", { type: "file", multiple: true, hidden: true });
  /** Shows the chosen files, or the progress of their upload. */
  #status = stack();
  #onUploaded;

  /**
   * @param {(record: Import) => Promise<void>} onUploaded Is given the server's record of the new import once every
   *   file has arrived. If it throws, the error is shown in the same way as a failed upload.
   */
  constructor(onUploaded) {
    this.#onUploaded = onUploaded;
    this.#picker.addEventListener("change", () => this.#addFiles(this.#picker.files));
    /** What the caller puts on the page. */
    this.elements = [this.#makeDropZone(), this.#status];
  }

  #makeDropZone() {
    const zone = h(
      "div",
      { class: "drop" },
      h("strong", {}, "Drop files here"),
      button("Choose files", () => this.#picker.click()),
      this.#picker,
      small(FORMATS_HINT),
    );
    for (const eventName of ["dragover", "dragleave", "drop"]) {
      zone.addEventListener(eventName, (event) => {
        // The browser would otherwise open a dropped file in place of the editor.
        event.preventDefault();
        zone.classList.toggle("over", eventName === "dragover");
      });
    }
    zone.addEventListener("drop", (event) => this.#addFiles(event.dataTransfer?.files));
    return zone;
  }

  /**
   * Adds files to the chosen ones. Each replaces any earlier file of the same name.
   * @param {FileList | null | undefined} files
   */
  #addFiles(files) {
    for (const file of files ?? []) {
      this.#files = this.#files.filter((other) => other.name !== file.name);
      this.#files.push(file);
    }
    // The picker is emptied, or else choosing the same file again would fire no "change" event.
    this.#picker.value = "";
    this.#showFiles();
  }

  /** @param {File} file */
  #removeFile(file) {
    this.#files = this.#files.filter((other) => other !== file);
    this.#showFiles();
  }

  #showFiles() {
    // The button speaks of checking because an upload leads only to a dry run, which imports nothing.
    const uploadButton = button("Check the files", () => this.#upload(), { class: "primary" });
    setChildren(
      this.#status,
      this.#files.map((file) => this.#fileRow(file)),
      this.#files.length > 0 && row(uploadButton, small("Nothing is imported yet.")),
    );
  }

  /** @param {File} file */
  #fileRow(file) {
    // "KB" is both the singular and the plural.
    const size = pluralize(Math.ceil(file.size / BYTES_PER_KILOBYTE), "KB", "KB");
    return row(
      h("span", { class: "grow" }, file.name, " ", small(size)),
      button("Remove", () => this.#removeFile(file), { class: "quiet" }),
    );
  }

  async #upload() {
    const files = this.#files;
    const totalBytes = files.reduce((total, file) => total + file.size, 0);
    const progressBar = h("progress", { max: Math.max(totalBytes, 1), value: 0, "aria-label": "Uploading" });
    setChildren(this.#status, h("p", {}, "Uploading…"), progressBar);
    try {
      /** @type {Import} */
      const record = await api.post("/imports", { files: files.map(({ name, size }) => ({ name, size })) });
      for (const [index, file] of files.entries()) {
        await uploadFile(file, `/imports/${record.id}/files/${index}`, progressBar);
      }
      await this.#onUploaded(record);
    } catch (/** @type {any} */ error) {
      this.#showFiles();
      this.#status.prepend(notice("bad", asSentence(error.message)));
    }
  }
}

/**
 * Sends one file to the server, a part at a time.
 * @param {File} file
 * @param {string} path Where the API takes this file. It ends with the file's index in the import's list of files.
 * @param {HTMLProgressElement} progressBar Its value is the number of bytes sent so far, of all the files.
 */
async function uploadFile(file, path, progressBar) {
  for (let start = 0; start < file.size; start += PART_BYTES) {
    const part = file.slice(start, start + PART_BYTES);
    const partPath = `${path}?start=${start}`;
    try {
      await api.put(partPath, part);
    } catch {
      await sleep(RETRY_PAUSE_MS);
      await api.put(partPath, part);
    }
    progressBar.value += part.size;
  }
}
