// A zone where files are dropped or chosen, and the upload of a file in parts.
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
  // The chooser needs no form name and no value.
  const picker = input("", "", { type: "file", multiple, hidden: true });
  picker.addEventListener("change", () => {
    const files = [...(picker.files ?? [])];
    // The picker is emptied, or else choosing the same file again would fire no "change" event.
    picker.value = "";
    onFiles(files);
  });

  const chooseButton = button(buttonLabel, () => picker.click());
  const zone = h("div", { class: "drop" }, h("strong", {}, title), chooseButton, picker, hint);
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
 * @param {string} path Where the API takes this file.
 * @param {HTMLProgressElement} progressBar Its value is the number of bytes sent so far, of all the files.
 */
export async function uploadFile(file, path, progressBar) {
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
