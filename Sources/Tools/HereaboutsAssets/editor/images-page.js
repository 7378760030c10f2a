// The Images and audio page, which lists the uploads and deletes them.
//
// A story is "live" while it is published and between its start and its end. An upload that no live story uses is seen
// only by the newsroom, unless it is the site's logo.
import { api } from "./api.js";
import { showConfirmation, showToast } from "./dialogs.js";
import { h, setChildren } from "./dom.js";
import { card, columnPage, heading, row } from "./layout.js";
import { replacePage, storyPageHash } from "./navigation.js";
import { audioPlayer, badge, button, emptyState, link, linkButton, small, softText, table } from "./widgets.js";

/**
 * @typedef {object} Upload
 * @property {string} name A hash of its bytes and a suffix such as ".jpg", so it needs no escaping in an address.
 * @property {boolean} is_public
 * @property {boolean} is_logo
 * @property {StoryWithoutPlaces[]} stories The first few stories that use it.
 * @property {number} story_count How many stories use it in all.
 */

/**
 * @typedef {object} UploadKind
 * @property {string} path Where the API lists them, and the list's name in its answer.
 * @property {string} title
 * @property {string} noun
 * @property {string} advice Shown if there are none.
 * @property {(source: string) => HTMLElement} preview
 */

/** @type {UploadKind[]} */
const KINDS = [
  {
    path: "images",
    title: "Images",
    noun: "image",
    advice: "Upload one from a story's page.",
    preview: (source) => h("img", { class: "thumbnail", src: source, alt: "", loading: "lazy" }),
  },
  {
    path: "audio",
    title: "Audio",
    noun: "recording",
    advice: "Upload one at a stop of a tour.",
    preview: (source) => audioPlayer(source, "The recording"),
  },
];

/**
 * Shows one page of each kind. For a later page, the query has the kind's path, with the last name of the page before.
 * @param {View} view
 */
export async function showImagesPage({ root, query }) {
  const cards = await Promise.all(KINDS.map((kind) => kindCard(kind, query.get(kind.path) ?? "")));
  const explanation = softText("An upload is public only while a live story uses it, or while it is the site's logo.");
  setChildren(root, columnPage(heading("Images and audio"), explanation, cards));
}

/**
 * @param {UploadKind} kind
 * @param {string} after
 */
async function kindCard(kind, after) {
  const answer = await api.get(`/${kind.path}?after=${encodeURIComponent(after)}`);
  /** @type {Upload[]} */
  const uploads = answer[kind.path];
  if (uploads.length === 0) return card(kind.title, emptyState(`No ${kind.noun}s`, kind.advice));

  const rows = uploads.map((upload) => uploadCells(upload, kind));
  const moreButton = answer.next && h("div", {}, linkButton("More", `#/images?${kind.path}=${answer.next}`));
  return card(kind.title, table(["File", "Used by", "Seen by", ""], rows), moreButton);
}

/**
 * @param {Upload} upload
 * @param {UploadKind} kind
 * @returns {Child[]}
 */
function uploadCells(upload, kind) {
  return [
    // The editor's own route is used, since the public one serves only the uploads that are in use.
    kind.preview(`editor/api/${kind.path}/${upload.name}`),
    uses(upload),
    upload.is_public ? badge("Everyone", "good") : badge("The newsroom"),
    row(button("Delete", () => deleteUpload(upload, kind), { class: "danger" })),
  ];
}

/**
 * @param {Upload} upload
 * @returns {Child}
 */
function uses(upload) {
  if (upload.story_count === 0 && !upload.is_logo) return "No story";
  const links = upload.stories.map((story) => h("div", {}, link(story.title, storyPageHash(story.id))));
  const unlistedCount = upload.story_count - links.length;
  return [
    upload.is_logo && h("div", {}, "The site's logo"),
    links,
    unlistedCount > 0 && small(`And ${unlistedCount} more.`),
  ];
}

/**
 * @param {Upload} upload
 * @param {UploadKind} kind
 */
async function deleteUpload(upload, kind) {
  const logoWarning = upload.is_logo ? "The site will have no logo. " : "";
  const isDeleted = await showConfirmation({
    title: `Delete this ${kind.noun}?`,
    body: `${logoWarning}Any story that uses it loses it. This cannot be undone.`,
    action: "Delete",
    onConfirm: () => api.delete(`/${kind.path}/${upload.name}`),
  });
  if (!isDeleted) return;
  showToast("Deleted.");
  // This shows the current page afresh, now without the upload.
  replacePage(location.hash);
}
