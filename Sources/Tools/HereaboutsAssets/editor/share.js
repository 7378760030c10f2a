// Shares a story, a topic or the whole map: its link, a QR code for a poster, and the code that embeds it.
import { isPublicAddressLocal, publicAddress } from "./addresses.js";
import { copyableText, showDialog } from "./dialogs.js";
import { h, setChildren } from "./dom.js";
import { choicesFromValues, field, fieldGroup, select } from "./fields.js";
import { row, stack } from "./layout.js";
import { canActAs, session } from "./session.js";
import { storyPath } from "./story-path.js";
import { isLive } from "./story-status.js";
import { capitalize } from "./text.js";
import { button, link, notice, small } from "./widgets.js";

/**
 * @typedef {object} Shared What is shared.
 * @property {string} title
 * @property {string} invitation The line under the code on a poster.
 * @property {string} pagePath Its page on the public site.
 * @property {string} embedPath
 */

const EMBED_HEIGHT_PIXELS = 520;
const EMBED_HINT = "In WordPress, pasting the link on a line of its own is enough. Other sites take this code.";
const NOT_PUBLIC_WARNING = "This is not public now. The link, the code and the embed work only while it is live.";
const NO_ADDRESS_WARNING = "The site has no public address, so these use the one in your browser. ";
const LOCAL_ADDRESS_WARNING =
  "The site has no public address that readers can reach. These work only on this computer. ";

/**
 * Shows the dialog for a story, as it was last saved.
 * @param {Story} story
 * @param {boolean} isSilenced Whether all its places are in no-alert areas, which keeps it from the public.
 */
export async function shareStory(story, isSilenced) {
  const shared = {
    title: story.title,
    invitation: story.tour ? "Scan to take the tour" : "Scan to read the story",
    pagePath: `stories/${storyPath(story.id)}`,
    embedPath: `reader?story=${encodeURIComponent(story.id)}`,
  };
  const isPublic = isLive(story) && !isSilenced;
  const body = [!isPublic && notice("warn", NOT_PUBLIC_WARNING), addressWarning(), waysToShare(shared)];
  await showDialog({ title: story.tour ? "Share the tour" : "Share the story", body });
}

/**
 * Makes a menu of the whole map and its topics, above the ways to share whichever is chosen.
 * @param {string[]} topics
 * @param {string} [firstTopic] Without one, the whole map is chosen at first.
 */
export function mapSharing(topics, firstTopic = "") {
  const menu = select("topic", { "": "The whole map", ...choicesFromValues(topics) }, firstTopic);
  const holder = h("div");
  const showChoice = () => setChildren(holder, waysToShare(sharedMap(menu.value)));
  menu.addEventListener("change", showChoice);
  showChoice();
  return stack(addressWarning(), field("What to share", menu), holder);
}

/**
 * @param {string} topic Empty for the whole map.
 * @returns {Shared}
 */
function sharedMap(topic) {
  const query = topic && `?topic=${encodeURIComponent(topic)}`;
  return {
    title: topic ? `${capitalize(topic)} on the map` : "Stories on the map",
    invitation: "Scan to see what is near you",
    pagePath: query,
    embedPath: `reader${query}`,
  };
}

/** @returns {Child} */
function addressWarning() {
  if (session.site.address && !isPublicAddressLocal()) return null;
  const remedy = canActAs("admin") ? link("Set it in Settings.", "#/settings/site") : "An admin can set it.";
  return notice("warn", isPublicAddressLocal() ? LOCAL_ADDRESS_WARNING : NO_ADDRESS_WARNING, remedy);
}

/** @param {Shared} shared */
function waysToShare(shared) {
  // This writes any letters beyond ASCII as escapes, which every reader of QR codes takes the same way.
  const address = new URL(publicAddress(shared.pagePath)).href;
  const codeSource = `editor/api/qr-code.svg?link=${encodeURIComponent(address)}`;
  const downloadLink = h("a", { class: "button", href: codeSource, download: "qr-code.svg" }, "Download as SVG");
  const printButton = button("Print a poster", () => printPoster(shared, address, codeSource));
  const code = h("img", { class: "qr-code", src: codeSource, alt: "The link as a QR code" });
  return stack(
    fieldGroup("Link", copyableText("share_link", "Link", address)),
    fieldGroup("QR code", row(code, stack(downloadLink, printButton))),
    fieldGroup("Embed", copyableText("embed_code", "The embed's code", embedCode(shared)), small(EMBED_HINT)),
  );
}

/** @param {Shared} shared */
function embedCode({ title, embedPath }) {
  return (
    `<iframe src="${escapeAttribute(publicAddress(embedPath))}" title="${escapeAttribute(title)}" width="100%" ` +
    `height="${EMBED_HEIGHT_PIXELS}" loading="lazy" allow="geolocation" style="border:0"></iframe>`
  );
}

/** @param {string} text */
function escapeAttribute(text) {
  return text.replace(/[&"'<>]/g, (character) => `&#${character.charCodeAt(0)};`);
}

/**
 * Opens the browser's print view with a poster. While one is in the document, share.css prints nothing else.
 * @param {Shared} shared
 * @param {string} address
 * @param {string} codeSource
 */
async function printPoster({ title, invitation }, address, codeSource) {
  const code = h("img", { src: codeSource, alt: "" });
  await code.decode();
  const poster = h(
    "div",
    { class: "poster" },
    h("p", {}, session.site.name),
    h("h1", {}, title),
    code,
    h("p", {}, invitation),
    small(address),
  );
  document.querySelector(".poster")?.remove();
  document.body.append(poster);
  addEventListener("afterprint", () => poster.remove(), { once: true });
  window.print();
}
