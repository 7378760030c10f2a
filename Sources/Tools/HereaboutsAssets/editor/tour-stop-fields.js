// The fields of one stop of a tour: its title, text, photo and audio. They change the stop as they are used.
import { h, setChildren } from "./dom.js";
import { field, fieldGroup } from "./fields.js";
import { chooseFilesButton } from "./file-upload.js";
import { row } from "./layout.js";
import { placeTextInput } from "./place-fields.js";
import { LONGEST_BLURB, LONGEST_TITLE } from "./story-fields.js";
import { asSentence } from "./text.js";
import { uploadAudio, uploadPhoto, uploadSource } from "./uploads.js";
import { audioPlayer, button } from "./widgets.js";

/** The radius of a new stop. It is smaller than that of other places, since a tour is walked with GPS on. */
export const STOP_RADIUS_METERS = 40;

/**
 * @typedef {object} Attachment A kind of file that a stop can have.
 * @property {"image" | "audio"} key
 * @property {string} label
 * @property {string} accept What the file chooser offers.
 * @property {string} placeholder
 * @property {(file: File, progressBar: HTMLProgressElement) => Promise<string>} upload Gives the public address.
 * @property {(source: string) => HTMLElement} preview
 */

/** @type {Attachment[]} */
const ATTACHMENTS = [
  {
    key: "image",
    label: "Photo",
    accept: "image/*",
    placeholder: "An address, or upload a picture",
    upload: uploadPhoto,
    preview: (source) => h("img", { class: "thumbnail", src: source, alt: "The stop's photo" }),
  },
  {
    key: "audio",
    label: "Audio",
    accept: "audio/*,.mp3,.m4a,.aac,.ogg,.opus",
    placeholder: "MP3, M4A or Ogg, up to 10 MB",
    upload: uploadAudio,
    preview: (source) => audioPlayer(source, "The stop's audio"),
  },
];

/**
 * Makes the fields.
 * @param {Place} stop
 * @param {string} namePrefix Goes before each field's name, to match the names in the server's errors.
 * @param {() => void} onLateUpload Called if an upload ends after these fields have been replaced, as by a reordering.
 * @returns {Child}
 */
export function stopFields(stop, namePrefix, onLateUpload) {
  const textArea = h("textarea", { name: `${namePrefix}blurb`, rows: 3, maxlength: LONGEST_BLURB }, stop.blurb);
  textArea.addEventListener("input", () => {
    stop.blurb = textArea.value || undefined;
  });
  return [
    field("Title", placeTextInput(stop, "title", namePrefix, { maxlength: LONGEST_TITLE })),
    field("Text", textArea),
    ATTACHMENTS.map((attachment) => new AttachmentField(stop, attachment, namePrefix, onLateUpload).element),
  ];
}

/** Shows a stop's uploaded file with a button that removes it, or else a field for an address and an Upload button. */
class AttachmentField {
  #stop;
  #attachment;
  #onLateUpload;
  #addressInput;
  #controls = row();
  /** Holds the progress bar, or why an upload was refused. */
  #status = h("div", { hidden: true });

  /**
   * @param {Place} stop
   * @param {Attachment} attachment
   * @param {string} namePrefix
   * @param {() => void} onLateUpload
   */
  constructor(stop, attachment, namePrefix, onLateUpload) {
    this.#stop = stop;
    this.#attachment = attachment;
    this.#onLateUpload = onLateUpload;
    const { key, label, placeholder } = attachment;
    const attributes = { type: "url", class: "grow", placeholder, "aria-label": label };
    this.#addressInput = placeTextInput(stop, key, namePrefix, attributes);
    this.element = fieldGroup(label, this.#controls, this.#status);
    this.#render();
  }

  #render() {
    const { key, label, accept, preview } = this.#attachment;
    const source = uploadSource(this.#stop[key]);
    this.#addressInput.hidden = Boolean(source);
    const controls = source
      ? [preview(source), button(`Remove the ${label.toLowerCase()}`, () => this.#setAddress(""), { class: "quiet" })]
      : chooseFilesButton("Upload", { accept }, ([file]) => this.#upload(file));
    setChildren(this.#controls, this.#addressInput, controls);
  }

  /** @param {File} file */
  async #upload(file) {
    const progressBar = h("progress", { "aria-label": "Uploading" });
    this.#showStatus(progressBar);
    // This keeps the form from being saved without the file.
    this.#addressInput.setCustomValidity("Wait until the upload has finished.");
    try {
      this.#setAddress(await this.#attachment.upload(file, progressBar));
      if (!this.element.isConnected) this.#onLateUpload();
    } catch (/** @type {any} */ error) {
      // The editor shows an error that is thrown as a toast.
      if (!this.element.isConnected) throw error;
      this.#showStatus(h("span", { class: "fault", role: "alert" }, asSentence(error.message)));
    } finally {
      this.#addressInput.setCustomValidity("");
    }
  }

  /** @param {string} address */
  #setAddress(address) {
    const hadFocus = this.#controls.contains(document.activeElement);
    this.#addressInput.value = address;
    // This changes the stop, and tells the form, as typing would.
    this.#addressInput.dispatchEvent(new Event("input", { bubbles: true }));
    this.#showStatus(null);
    this.#render();
    if (hadFocus) this.#controls.querySelector("button")?.focus();
  }

  /** @param {HTMLElement | null} content */
  #showStatus(content) {
    setChildren(this.#status, content);
    this.#status.hidden = !content;
  }
}
