// The field for a story's image, which takes an address or uploads a file.
import { field, input } from "./fields.js";
import { chooseFilesButton } from "./file-upload.js";
import { row } from "./layout.js";
import { uploadPhoto } from "./uploads.js";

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
  const uploadButton = chooseFilesButton("Upload", { accept: "image/*" }, async ([file]) => {
    addressInput.value = await uploadPhoto(file);
    // Setting a value from a script fires no event, so the form is told of the change as if it had been typed.
    addressInput.dispatchEvent(new Event("input", { bubbles: true }));
  });
  return field("Image", row(addressInput, uploadButton));
}
