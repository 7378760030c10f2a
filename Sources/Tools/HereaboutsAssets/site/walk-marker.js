// Shows the reader on a map, and keeps them in view.
import { toLatLng } from "../editor/geometry.js";
import { ABOVE_OTHER_PINS, pin } from "./map.js";
import { say } from "./page.js";

/** The map stays where the reader has put it for this long. */
const HANDS_OFF_SECONDS = 20;
/** The map moves when the reader comes this near to its edge. */
const EDGE_PIXELS = 80;

export class ReaderMarker {
  #map;
  #marker = pin({ lat: 0, lon: 0 }, { label: say("walk.you"), className: "you" }).setZIndexOffset(ABOVE_OTHER_PINS);
  #wasTouched = false;
  #handsOffUntil = 0;

  /** @param {LeafletMap} map */
  constructor(map) {
    this.#map = map;
    // Unlike other pins, it does nothing when it is pressed.
    this.#marker.on("add", () => {
      this.#marker.getElement().setAttribute("role", "img");
      this.#marker.getElement().removeAttribute("tabindex");
    });
    for (const type of ["pointerdown", "keydown"]) {
      map.getContainer().addEventListener(type, () => {
        this.#wasTouched = true;
      });
    }
  }

  /**
   * @param {Fix} fix
   * @param {boolean} movesMap
   */
  show(fix, movesMap) {
    this.#marker.setLatLng(toLatLng(fix)).addTo(this.#map);
    if (this.#wasTouched) this.#handsOffUntil = fix.time + HANDS_OFF_SECONDS;
    this.#wasTouched = false;
    if (!movesMap || fix.time < this.#handsOffUntil) return;
    this.#map.panInside(toLatLng(fix), { padding: [EDGE_PIXELS, EDGE_PIXELS], animate: false });
  }

  hide() {
    this.#marker.remove();
  }
}
