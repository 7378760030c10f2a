// The picture, on a story's page, of its alert on a phone's lock screen.
import { h, setChildren } from "./dom.js";
import { uploadedImageSource } from "./image-field.js";

/**
 * Draws the alert that a story gives at a place. The place's own title, blurb and image win over the story's.
 * @param {HTMLElement} screen The element to draw in.
 * @param {StoryHead} story
 * @param {Place | undefined} place Undefined if the story has no place yet.
 */
export function drawLockScreen(screen, story, place) {
  const title = place?.title ?? story.title;
  const blurb = place?.blurb ?? story.blurb;
  const imageSource = uploadedImageSource(place?.image ?? story.image);

  const notification = h(
    "div",
    {},
    h("img", { src: "/assets/icon.svg", alt: "" }),
    h("span", { class: "grow" }, h("strong", { class: "clip" }, title || "The title"), h("p", {}, blurb)),
    imageSource && h("img", { src: imageSource, alt: "" }),
  );
  setChildren(screen, h("time", {}, "12:30"), notification);
}
