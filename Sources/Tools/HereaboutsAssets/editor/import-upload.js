// The zone on the Import page where files are dropped or chosen, and their upload.
import { api } from "./api.js";
import { h, setChildren } from "./dom.js";
import { dropZone, uploadFile } from "./file-upload.js";
import { row, stack } from "./layout.js";
import { asSentence, pluralize } from "./text.js";
import { button, notice, small } from "./widgets.js";

const BYTES_PER_KILOBYTE = 1000;

const FORMATS_HINT =
  "CSV, TSV, xlsx, GeoJSON, JSON, KML, KMZ, GPX, a zipped Shapefile, a GeoPackage, a feed, " +
  "or an export of WordPress, Ghost, Arc XP or Omeka, up to 256 MB. " +
  "Add a WordPress export and a spreadsheet of addresses together, and the posts get those addresses as their places.";

/** Collects files, and uploads them together as one new import. */
export class FileUploader {
  /** @type {File[]} */
  #files = [];
  /** Shows the chosen files, or the progress of their upload. */
  #status = stack();
  #onUploaded;

  /**
   * @param {(record: Import) => Promise<void>} onUploaded Is given the server's record of the new import once every
   *   file has arrived. If it throws, the error is shown in the same way as a failed upload.
   */
  constructor(onUploaded) {
    this.#onUploaded = onUploaded;
    const zone = dropZone({
      title: "Drop files here",
      buttonLabel: "Choose files",
      hint: small(FORMATS_HINT),
      multiple: true,
      onFiles: (files) => this.#addFiles(files),
    });
    /** What the caller puts on the page. */
    this.elements = [zone, this.#status];
  }

  /**
   * Adds files to the chosen ones. Each replaces any earlier file of the same name.
   * @param {File[]} files
   */
  #addFiles(files) {
    for (const file of files) {
      this.#files = this.#files.filter((other) => other.name !== file.name);
      this.#files.push(file);
    }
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
