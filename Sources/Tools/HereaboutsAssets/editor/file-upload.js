// A button that chooses files, a zone where they are dropped, and the upload of a file in parts.
import { api } from "./api.js";
import { h } from "./dom.js";
import { input } from "./fields.js";
import { SECOND_MS, sleep } from "./timers.js";
import { button } from "./widgets.js";

/**
 * A file is sent in parts of this size, which is small enough to arrive on a slow connection before the server's time
 * limit for one request.
 */
const PART_BYTES = 256 * 1024;

/**
 * A fast connection can meet the server's rate limit, so a part that fails is sent once more after this pause. Sending
 * a part twice is safe, since the server goes by its offset.
 */
const RETRY_PAUSE_MS = 2 * SECOND_MS;

/** A part that is refused with one of these statuses would be refused again. */
const FINAL_STATUSES = [400, 413];

/**
 * Makes a button that opens the browser's file chooser.
 * @param {string} label
 * @param {Attributes} pickerAttributes Such as `accept` and `multiple`.
 * @param {(files: File[]) => unknown} onFiles Called with at least one file.
 * @returns {[HTMLButtonElement, HTMLInputElement]} The button and the hidden chooser, which both go in the page.
 */
export function chooseFilesButton(label, pickerAttributes, onFiles) {
  // The chooser has no name, so that a form does not submit it.
  const picker = input("", "", { type: "file", hidden: true, ...pickerAttributes });
  picker.addEventListener("change", () => {
    const files = [...(picker.files ?? [])];
    // The picker is emptied, or else choosing the same file again would fire no "change" event.
    picker.value = "";
    if (files.length > 0) onFiles(files);
  });
  return [button(label, () => picker.click()), picker];
}

/**
 * Makes the zone.
 * @param {object} options
 * @param {string} options.title
 * @param {string} options.buttonLabel For the button that opens the browser's file chooser.
 * @param {Child} options.hint
 * @param {boolean} [options.multiple] Whether the chooser takes several files.
 * @param {(files: File[]) => unknown} options.onFiles
 */
export function dropZone({ title, buttonLabel, hint, multiple = false, onFiles }) {
  const chooser = chooseFilesButton(buttonLabel, { multiple }, onFiles);
  const zone = h("div", { class: "drop" }, h("strong", {}, title), chooser, hint);
  for (const eventName of ["dragover", "dragleave", "drop"]) {
    zone.addEventListener(eventName, (event) => {
      // The browser would otherwise open a dropped file in place of the editor.
      event.preventDefault();
      zone.classList.toggle("over", eventName === "dragover");
    });
  }
  zone.addEventListener("drop", (event) => onFiles([...(event.dataTransfer?.files ?? [])]));
  return zone;
}

/**
 * Sends one file to the server, a part at a time.
 * @param {File} file
 * @param {string} path Where the API takes this file. It may have a query.
 * @param {HTMLProgressElement} progressBar Its value is the number of bytes sent so far, of all the files.
 * @returns {Promise<any>} The server's answer to the last part. Undefined if the file is empty.
 */
export async function uploadFile(file, path, progressBar) {
  const separator = path.includes("?") ? "&" : "?";
  let answer;
  for (let start = 0; start < file.size; start += PART_BYTES) {
    const part = file.slice(start, start + PART_BYTES);
    answer = await sendPart(part, `${path}${separator}start=${start}`);
    progressBar.value += part.size;
  }
  return answer;
}

/**
 * @param {Blob} part
 * @param {string} path
 */
async function sendPart(part, path) {
  try {
    return await api.put(path, part);
  } catch (/** @type {any} */ error) {
    if (FINAL_STATUSES.includes(error.status)) throw error;
    await sleep(RETRY_PAUSE_MS);
    return api.put(path, part);
  }
}
