// A story's own page. The server has written all of it but the map.
import { preparePage } from "./common.js";
import { countView } from "./counts.js";
import { addBaseMap, createMap, markPlaces } from "./map.js";
import { element, page } from "./page.js";

const story = /** @type {PageStory} */ (page.story);

preparePage();
const map = createMap(element("map"), { isInScrollingPage: true });
const pins = markPlaces(map, story);
addBaseMap(map);

for (const [index, pin] of pins.entries()) {
  pin.on("click", () => document.getElementById(`stop-${index + 1}`)?.scrollIntoView({ block: "center" }));
}
await countView(story.id);
