// One import: its dry run, its columns and options, and what it did.
import { call, may, noteChange, session, undo } from "./api.js";
import { badge, button, card, counting, fill, h, heading, notice, sentence, table } from "./dom.js";
import { ask, checkbox, field, form, input, select, splitList, toast } from "./forms.js";
import { intervals, nameOf } from "./imports.js";
import { frame, makeMap, mark } from "./map.js";
import { go } from "./signin.js";
import { instant, timeField } from "./time.js";

const fields = {
  "": "Not used", title: "Title", blurb: "Blurb", link: "Link", image: "Image", lat: "Latitude", lon: "Longitude", position: "Position or map link",
  address: "Address", city: "City", state: "State", postal_code: "Postal code", country: "Country", post: "The post that it belongs to",
  id: "Id", story: "Story id", categories: "Categories", publisher: "Publisher", priority: "Priority", published: "First published",
  start: "Start (goes live)", end: "End (expires)", hours: "Hours", time_zone: "Time zone", radius: "Radius in metres", radius_km: "Radius in km",
  radius_ft: "Radius in feet", radius_mi: "Radius in miles", dwell: "Seconds to stay",
};

/** @param {View} view */
export async function showImport({ root, path, signal }) {
  const [address, page] = [`/imports/${path[1]}`, h("div", { class: "page stack" })];
  fill(root, page);
  /** @type {Import} */
  let record = await call(`GET ${address}`);
  while (["checking", "running"].includes(record.state) && !signal.aborted) {
    const label = record.state === "checking" ? "Checking every row…" : "Importing…";
    fill(page, heading(nameOf(record)), card(label, h("progress", { value: record.progress || undefined, "aria-label": label }), h("small", {}, "It goes on if you leave this page.")));
    await new Promise((resume) => setTimeout(resume, 400));
    record = await call(`GET ${address}`);
  }
  if (signal.aborted) return;
  const { report, state } = record;
  const again = () => go(`#${address}`);
  const discard = button("Discard", () => call(`DELETE ${address}`).then(() => go("#/imports")));
  const recheck = (/** @type {object} */ options) => call(`POST ${address}/check`, options).then(again);
  if (state === "failed" || state === "uploading") {
    fill(page, heading(nameOf(record)), notice("bad", withoutFlags(report.failure ?? "The upload did not finish.")), h("p", {}, "Nothing was imported."),
      form(({ encoding, crs }) => recheck({ ...record.options, encoding: encoding || undefined, crs: crs || undefined }), {},
        h("div", { class: "columns" }, readingFields(record.options)), h("div", { class: "row" }, h("button", {}, "Check it again"),
          Object.keys(record.options.columns).length > 0 && button("Forget the chosen columns", () => recheck({ ...record.options, columns: {}, sheet: undefined, publish: false })), discard)));
    return;
  }
  const holder = h("div", { class: "short" });
  const run = button(`Import ${record.options.publish ? "and publish" : "as drafts"}`, () => call(`POST ${address}/run`).then(again), { class: report.rejected_rows < report.rows ? "primary" : "" });
  const stale = h("small", { hidden: true }, "Check it again first, since you have changed something below.");
  const isDone = state === "done";
  fill(page, heading(nameOf(record), badge(record.undone ? "Undone" : isDone ? "Imported" : "Dry run", isDone && !record.undone ? "good" : "info")),
    card(isDone ? "What happened" : "What would happen", figures(report), advice(record),
      h("div", { class: "row" }, isDone ? nextSteps(record, again) : [run, discard, stale]), report.samples.length > 0 && holder),
    problems(record), !isDone && choices(record, recheck, () => ([run.disabled, stale.hidden] = [true, false])));
  if (isDone) noteChange();
  if (report.samples.length === 0) return;
  const map = makeMap(holder, session.site, signal);
  for (const place of report.samples) mark(place, "", 12, "", { keyboard: false }).bindTooltip(h("span", {}, place.title)).addTo(map);
  frame(map, report.samples);
}

/** Messages name the command line's options, which are fields here. @param {string} message */
const withoutFlags = (message) => message.replaceAll(/ \(--[a-z-]+\)/g, "");

/** @param {string} day Such as 2026-05-16. */
const dayAfter = (day) => new Date(Date.parse(day) + 86_400_000).toISOString().slice(0, 10);

/** For a file that is not read rightly by itself. @param {Import["options"]} options */
function readingFields(options) {
  return [
    field("Encoding", input("encoding", options.encoding ?? "", { placeholder: "As the file says" }), "Such as windows-1250, if accents come out wrong."),
    field("Coordinate system", input("crs", options.crs ?? "", { placeholder: "As the file says" }), "Such as EPSG:2272, if its positions are not degrees."),
  ];
}

/** @param {ImportReport} report */
function figures(report) {
  /** @type {[number, string, string][]} */
  const parts = [
    [report.placed_rows, "placed", "good"], [report.waiting_rows, "with an address to look up", "info"], [report.review_rows, "for review", "warn"],
    [report.silenced_rows, "silenced by a no-alert area", "warn"], [report.dismissed_rows, "left out by an editor", "info"], [report.rejected_rows, "rejected", "bad"],
  ];
  const stories = [`${report.created.toLocaleString()} new`, `${report.changed.toLocaleString()} changed`, `${report.unchanged.toLocaleString()} unchanged`, report.withdrawn > 0 && `${report.withdrawn} withdrawn`];
  return [
    h("div", { class: "figures" }, parts.filter(([count], index) => count > 0 || index === 0).map(([count, label, tone]) => h("div", { class: tone }, h("strong", {}, count.toLocaleString()), label))),
    h("p", { class: "soft" }, `That is all ${counting(report.rows, "row")}. Stories: ${stories.filter(Boolean).join(", ")}.`),
  ];
}

/** @param {Import} record */
function advice({ report, state }) {
  const isLost = state !== "done" && report.rows > 0 && report.placed_rows + report.waiting_rows === 0 && report.rejected_rows < report.rows && report.files.some((file) => !file.are_posts);
  const notesOnFiles = report.problems.filter(({ kind, row }) => kind === "note" && !row);
  const isAllRejected = state !== "done" && report.rows > 0 && report.rejected_rows === report.rows;
  return [
    notesOnFiles.map(({ file, message }) => notice("warn", report.files.length > 1 && `${file}: `, sentence(withoutFlags(message)))),
    isAllRejected && notice("warn", "Every row was rejected. The reasons are below, and under them the columns and options that may mend that."),
    isLost && notice("warn", "No row could be placed. Look at the columns below: one must be an address, or two the coordinates."),
    report.held > 0 && notice("warn", `${counting(report.held, "story is", "stories are")} held back from the public. The reasons are below.`),
    report.conflicts > 0 && notice("warn", `In ${counting(report.conflicts, "story", "stories")} the source has changed what an editor changed. The editor's version stays, and the source's goes to review.`),
    report.waiting_rows > 0 && session.site.geocoder === "none" &&
      notice("warn", "Addresses wait until an admin ", may("admin") ? h("a", { href: "#/settings" }, "chooses a geocoder") : "chooses a geocoder", ". You can import now all the same."),
  ];
}

/** @type {(record: Import, again: () => void) => Child} */
function nextSteps({ id, report, revision, undone, url }, again) {
  const follow = () => ask("Follow this address", [field("Fetch it", select("minutes", intervals, "60")), h("small", {}, "New and corrected stories come in with this import's options.")], ["Follow"],
    ({ minutes }) => call("POST /follows", { import: id, minutes: +minutes })).then((isDone) => isDone && toast("It is being followed."));
  const needsReview = report.review_rows + report.waiting_rows + report.conflicts > 0;
  return !undone && [
    needsReview && h("a", { class: "button primary", href: "#/review" }, "Go to the review"),
    revision && h("a", { class: needsReview ? "button" : "button primary", href: `#/stories?change=${revision}` }, "See the stories"),
    url && button("Follow it", follow), revision && button("Undo this import", () => undo(revision).then(again), { class: "danger" }),
  ];
}

/** @param {Import} record */
function problems({ id, report }) {
  /** @type {Record<string, HTMLElement>} */
  const kinds = { rejected: badge("Rejected", "bad"), review: badge("For review", "warn"), note: badge("Note", "info") };
  const aboutRows = report.problems.filter(({ kind, row }) => kind !== "note" || row);
  const count = report.problem_count - (report.problems.length - aboutRows.length);
  const rows = aboutRows.map(({ kind, file, row, message }) => [kinds[kind].cloneNode(true), report.files.length > 1 && file, row || "", sentence(withoutFlags(message))]);
  return rows.length > 0 && h("details", { class: "card", open: rows.length <= 30 }, h("summary", {}, `Reasons, for ${counting(count, "row")}`),
    h("p", {}, h("a", { href: `/editor/api/imports/${id}/problems.csv` }, "Download them all as CSV")), table(["Outcome", report.files.length > 1 ? "File" : "", "Row", "Why"], rows));
}

/** @type {(record: Import, recheck: (options: object) => Promise<void>, touched: () => void) => HTMLElement} */
function choices({ report, options }, recheck, touched) {
  const columns = { ...options.columns };
  /** @type {(file: ImportFile) => HTMLElement} */
  function mapping(file) {
    const menus = file.columns.map(({ name, field, is_checked }) => select("", is_checked ? { ...fields, "": "Only to hold stories back" } : fields, field, { "aria-label": `What ${name} holds` }));
    for (const [index, menu] of menus.entries()) {
      let was = menu.value;
      menu.addEventListener("change", () => {
        // A field comes from one column.
        for (const other of menus) if (other !== menu && other.value === menu.value) other.value = "";
        if (was && !menus.some(({ value }) => value === was)) columns[was] = "";
        if (menu.value) columns[menu.value] = file.columns[index].name;
        was = menu.value;
      });
    }
    return card(`Columns of ${file.name}`, h("small", {}, `${file.format}${file.encoding ? ` in ${file.encoding}` : ""}, ${counting(file.rows, "row")}.${file.is_joined ? " Its rows are joined to posts, as their places." : ""}`),
      file.sheets.length > 1 && field("Sheet", select("sheet", Object.fromEntries(file.sheets.map((name) => [name, name])), file.sheets[0])),
      table(["Column", "For example", "Holds"], file.columns.map(({ name, samples }, index) => [h("strong", {}, name), h("small", { class: "breakable" }, samples.join(" · ")), menus[index]])));
  }
  const sheet = report.files.find(({ sheets }) => sheets.length > 1)?.sheets[0];
  /** @param {Record<string, string>} values */
  const submit = (values) => recheck({
    columns: values.sheet === sheet ? columns : {}, sheet: values.sheet === sheet ? options.sheet : values.sheet, publish: Boolean(values.publish), radius: +values.radius,
    exclude_categories: splitList(values.exclude_categories), since: instant(values.since), expires: instant(values.expires && dayAfter(values.expires)),
    encoding: values.encoding || undefined, crs: values.crs || undefined, withdraw_missing: Boolean(values.withdraw_missing),
  });
  return form(submit, { oninput: touched }, report.files.filter((file) => !file.are_posts || file.has_own_fields || report.files.length === 1).map(mapping),
    card("Options", h("div", { class: "columns" },
      field("Leave out these categories", input("exclude_categories", options.exclude_categories.join(", "), { placeholder: "crime, obituaries" })),
      timeField("Leave out stories from before", "since", options.since, { type: "date" }), timeField("Expire after", "expires", options.expires && new Date(Date.parse(options.expires) - 1).toISOString(), { type: "date" }),
      field("Radius in metres", input("radius", options.radius, { type: "number", min: 1, max: 50000, required: true })), readingFields(options)),
    (report.missing > 0 || options.withdraw_missing) && checkbox("withdraw_missing", "Withdraw the stories that the site no longer lists", Boolean(options.withdraw_missing)),
    checkbox("publish", "Publish the stories that are placed, instead of keeping them as drafts", options.publish), h("div", {}, h("button", {}, "Check it again"))));
}
