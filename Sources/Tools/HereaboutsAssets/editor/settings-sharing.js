// The Share and export tab of the settings: the ways to share the public map, and downloads of the site's data.
import { api } from "./api.js";
import { h, setChildren } from "./dom.js";
import { card, row } from "./layout.js";
import { mapSharing } from "./share.js";
import { linkButton } from "./widgets.js";

const EXPORT_EXPLANATION =
  "Stories, settings, accounts, images, audio and the imported rows that wait for review, in one file. " +
  'The command "hereabouts import" reads it into a new site. ' +
  "It holds drafts and the hashes of passwords, so keep it private.";

/**
 * Shows the tab.
 * @param {HTMLElement} body The part of the settings page that the tab fills.
 */
export async function showSharingTab(body) {
  const { categories } = await api.get("/categories");
  setChildren(body, card("Share the map", mapSharing(categories)), exportCard());
}

function exportCard() {
  const buttons = row(
    linkButton("Download everything", "editor/api/export.jsonl"),
    linkButton("Only the stories, as CSV", "editor/api/stories.csv"),
  );
  return card("Export", h("p", {}, EXPORT_EXPLANATION), buttons);
}
