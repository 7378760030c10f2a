// The Embed and export tab of the settings: the code that embeds the public map, and downloads of the site's data.
import { h, setChildren } from "./dom.js";
import { field } from "./fields.js";
import { card, row } from "./layout.js";
import { publicAddress } from "./session.js";
import { linkButton } from "./widgets.js";

const EXPORT_EXPLANATION =
  "Stories, settings, accounts, images and the imported rows that wait for review, in one file. " +
  'The command "hereabouts import" reads it into a new site. ' +
  "It holds drafts and the hashes of passwords, so keep it private.";

/**
 * Shows the tab.
 * @param {HTMLElement} body The part of the settings page that the tab fills.
 */
export async function showSharingTab(body) {
  setChildren(body, embedCard(), exportCard());
}

function embedCard() {
  // The code is pasted into another site, so it needs the full address at which the public reaches this server.
  const embedCode =
    `<iframe src="${publicAddress()}/reader" title="Stories on the map" ` +
    'width="100%" height="520" allow="geolocation" style="border:0"></iframe>';
  const openLink = h("a", { href: "/reader", target: "_blank" }, "Open it");
  return card(
    "The reader's page",
    h("p", {}, "A public map of the live stories, with a button for those near the reader. ", openLink),
    field(
      "To embed it",
      h("textarea", { readonly: true, rows: 3 }, embedCode),
      "Add ?lat=39.95&lon=-75.16&zoom=15 to the address to choose where it opens.",
    ),
  );
}

function exportCard() {
  const buttons = row(
    linkButton("Download everything", "/editor/api/export.jsonl"),
    linkButton("Only the stories, as CSV", "/editor/api/stories.csv"),
  );
  return card("Export", h("p", {}, EXPORT_EXPLANATION), buttons);
}
