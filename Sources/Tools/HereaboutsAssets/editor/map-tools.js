// What the editor lays over a map.
import { call, session } from "./api.js";
import { button, fill, h, sentence } from "./dom.js";
import { input } from "./forms.js";
import { frame, makeMap, outline } from "./map.js";

/**
 * A map with a search box. It asks only when told to, since Nominatim's policy forbids searching as one types.
 * @param {HTMLElement} holder
 * @param {AbortSignal} signal
 * @param {(found: Candidate) => void} [choose]
 */
export function searchableMap(holder, signal, choose) {
  const map = makeMap(holder, session.site, signal);
  const results = h("div", { class: "results", "aria-live": "polite" });
  const box = input("", "", { type: "search", class: "grow", placeholder: "Address or coordinates", "aria-label": "Find an address or coordinates" });
  /** @param {Candidate} found */
  function take(found) {
    fill(results);
    frame(map, [found]);
    choose?.(found);
  }
  async function search() {
    fill(results, h("p", { class: "soft" }, "Searching…"));
    try {
      /** @type {{candidates: Candidate[]}} */
      const { candidates } = await call("POST /search", { query: box.value });
      if (candidates.length === 1) return take(candidates[0]);
      fill(results, candidates.length === 0 ? h("p", {}, "Nothing was found. Try adding the town.") : candidates.map((found) => button(found.label, () => take(found))));
      results.querySelector("button")?.focus();
    } catch (/** @type {any} */ error) {
      fill(results, h("p", { class: "fault" }, sentence(error.message)));
    }
  }
  box.addEventListener("input", () => fill(results));
  box.addEventListener("keydown", (event) => event.key === "Enter" && (event.preventDefault(), search()));
  const tools = h("div", { class: "map-tools row" }, h("div", { class: "map-search" }, h("div", { class: "row" }, box, button("Find", search)), results));
  holder.append(tools);
  return { map, tools, box };
}

export const areaStyle = { color: "#b42323", dashArray: "6 5" };

/** @param {LeafletMap} map */
export async function drawAreas(map) {
  /** @type {{areas: Place[]}} */
  const { areas } = await call("GET /areas");
  if (!map.getContainer().isConnected) return;
  for (const area of areas) outline(area, areaStyle).addTo(map);
}
