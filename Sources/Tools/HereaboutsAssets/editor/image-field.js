// The field for a story's image, which takes an address or uploads a file.
import { api } from "./api.js";
import { showToast } from "./dialogs.js";
import { field, input } from "./fields.js";
import { row } from "./layout.js";
import { publicAddress } from "./session.js";
import { asSentence } from "./text.js";
import { button } from "./widgets.js";

/** A larger picture is scaled down to this before it is uploaded. */
const LONGEST_SIDE_PIXELS = 1200;
/** From 0 (the smallest file) to 1 (the best picture). */
const JPEG_QUALITY = 0.82;

const LOOPBACK_ADDRESS = /\/\/(localhost|127\.|\[::1)/;
const UPLOADED_IMAGE_ADDRESS = /\/v1\/images\/(?<name>[\w-]+\.(?:jpg|png|gif))$/;

/**
 * Makes the field, named "image". An upload puts the new image's public address in it.
 * @param {string | undefined} address
 */
export function imageField(address) {
  const addressInput = input("image", address, {
    type: "url",
    class: "grow",
    placeholder: "https://",
    "aria-label": "Image",
  });
  // The picker has no name, so that the form does not submit it.
  const filePicker = input("", "", { type: "file", accept: "image/*", hidden: true });
  filePicker.addEventListener("change", async () => {
    try {
      // The list has one file at most, since the picker does not allow several.
      for (const file of filePicker.files ?? []) addressInput.value = await upload(file);
      // Setting a value from a script fires no event, so the form is told of the change as if it had been typed.
      addressInput.dispatchEvent(new Event("input", { bubbles: true }));
    } catch (/** @type {any} */ error) {
      showToast(asSentence(error.message));
    }
    // The picker is emptied, or else choosing the same file again would fire no "change" event.
    filePicker.value = "";
  });
  const uploadButton = button("Upload", () => filePicker.click());
  return field("Image", row(addressInput, uploadButton, filePicker));
}

/**
 * The address from which the editor's pages can fetch an uploaded image. The public address will not do, because it
 * serves an image only once a live story (one that readers can see) uses it.
 * @param {string | undefined} address The image's public address.
 * @returns {string | undefined} Undefined for an image on another host. Fetching that would tell the host which story
 *   is being worked on.
 */
export function uploadedImageSource(address) {
  const name = address?.match(UPLOADED_IMAGE_ADDRESS)?.groups?.name;
  return name && `/editor/api/images/${name}`;
}

/**
 * @param {File} file
 * @returns {Promise<string>} The image's public address.
 */
async function upload(file) {
  const origin = publicAddress();
  // This is only a warning, and the upload goes ahead.
  if (LOOPBACK_ADDRESS.test(origin)) {
    showToast("Phones cannot reach this address. An admin can set the public one in the settings.");
  }
  const { path } = await api.post("/images", await toSmallJPEG(file));
  return origin + path;
}

/**
 * Draws an image afresh. That makes it small, and also drops the GPS position that a camera writes into the file.
 * @param {File} file
 */
async function toSmallJPEG(file) {
  const bitmap = await createImageBitmap(file).catch(() => {
    throw new Error("that file is not a picture that this browser can read");
  });
  const scale = Math.min(LONGEST_SIDE_PIXELS / Math.max(bitmap.width, bitmap.height), 1);
  const canvas = new OffscreenCanvas(Math.ceil(bitmap.width * scale), Math.ceil(bitmap.height * scale));
  const context = canvas.getContext("2d");
  if (context) {
    // A JPEG has no transparency, and what was transparent would otherwise turn black.
    context.fillStyle = "#fff";
    context.fillRect(0, 0, canvas.width, canvas.height);
    context.drawImage(bitmap, 0, 0, canvas.width, canvas.height);
  }
  return canvas.convertToBlob({ type: "image/jpeg", quality: JPEG_QUALITY });
}
