// The steps from a new site to its first published story, which the Stories page shows until there is one.
import { api } from "./api.js";
import { h, setChildren } from "./dom.js";
import { row } from "./layout.js";
import { hasLocalMap } from "./place-names.js";
import { canActAs, session } from "./session.js";
import { totalCount } from "./text.js";
import { button, link, small } from "./widgets.js";

/** This browser remembers that the checklist is finished or hidden, and then asks the server nothing for it. */
const HIDDEN_KEY = "checklist_hidden";

/**
 * @typedef {object} Step
 * @property {string} title
 * @property {string} advice
 * @property {string} href The page on which the step is taken.
 * @property {Role} role Who may take it.
 * @property {boolean} isDone
 */

/**
 * Fills an element with the checklist, unless the site has a published story or the person has hidden it.
 * @param {HTMLElement} holder
 */
export async function showChecklist(holder) {
  if (!canActAs("editor") || localStorage.getItem(HIDDEN_KEY)) return;

  function hide() {
    localStorage.setItem(HIDDEN_KEY, "true");
    setChildren(holder);
  }

  const [published, all, review] = await Promise.all([
    api.get("/stories?state=live"),
    api.get("/stories"),
    api.get("/review?limit=0"),
  ]);
  if (published.count > 0) return hide();

  const items = steps({ hasStories: all.count > 0, waitingCount: totalCount(review.counts) }).map(stepItem);
  const title = row(h("h2", { class: "grow" }, "Getting started"), button("Hide", hide, { class: "quiet" }));
  setChildren(holder, h("section", { class: "checklist", "aria-label": "Getting started" }, title, h("ol", {}, items)));
}

/**
 * @param {{hasStories: boolean, waitingCount: number}} progress `waitingCount` is the length of the review queue.
 * @returns {Step[]}
 */
function steps({ hasStories, waitingCount }) {
  return [
    {
      title: "Add the map of your region",
      advice: "One OpenStreetMap file gives you streets, address search and suggested places.",
      href: "#/settings/map",
      role: "admin",
      isDone: hasLocalMap(),
    },
    {
      title: "Mark the area that you cover",
      advice: "Maps open there, and a place far outside it is checked first.",
      href: "#/settings/site",
      role: "admin",
      isDone: Boolean(session.site.home),
    },
    {
      title: "Bring in your archive",
      advice: "A WordPress export, a feed or a spreadsheet. It needs no coordinates.",
      href: "#/imports",
      role: "editor",
      isDone: hasStories,
    },
    {
      title: "Confirm where each story is",
      advice: "Review shows the sentence that names the place.",
      href: "#/review",
      role: "editor",
      isDone: hasStories && waitingCount === 0,
    },
    {
      title: "Publish your first story",
      advice: "Readers see nothing until you do.",
      href: hasStories ? "#/stories?state=draft" : "#/stories?new",
      role: "editor",
      isDone: false,
    },
  ];
}

/** @param {Step} step */
function stepItem({ title, advice, href, role, isDone }) {
  if (isDone) return h("li", { class: "done" }, title, small("Done"));
  if (!canActAs(role)) return h("li", {}, title, small("Ask an admin to do this."));
  return h("li", {}, link(title, href), small(advice));
}
