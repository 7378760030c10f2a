// What every page does when it loads.
import { sendArrivalsOnceOver } from "./counts.js";
import { dropWithdrawnTours, registerServiceWorker } from "./offline.js";
import { isEmbedded } from "./page.js";

export function preparePage() {
  removeBrokenPhotos();
  if (isEmbedded) return;
  dropWithdrawnTours().then(registerServiceWorker);
  sendArrivalsOnceOver();
}

/** A photo that cannot be fetched would leave an empty frame. */
function removeBrokenPhotos() {
  const selector = ".card img, .photo, .name img";
  for (const image of document.images) {
    if (image.matches(selector) && image.complete && image.naturalWidth === 0 && image.currentSrc) image.remove();
  }
  // An image's error does not bubble, so it is caught on its way down.
  const capturing = { capture: true };
  document.addEventListener(
    "error",
    ({ target }) => {
      if (target instanceof HTMLElement && target.matches(selector)) target.remove();
    },
    capturing,
  );
}
