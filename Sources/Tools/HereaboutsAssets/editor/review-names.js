// The dialog that lists the names which editors have taught in Review, and forgets those that were wrong.
import { api } from "./api.js";
import { showDialog } from "./dialogs.js";
import { h, setChildren } from "./dom.js";
import { input } from "./fields.js";
import { row } from "./layout.js";
import { button, small, softText } from "./widgets.js";

/** Four decimal places of a degree are about ten metres. */
const COORDINATE_DECIMALS = 4;

/** Shows the dialog, and waits until it closes. */
export async function showLearnedNames() {
  /** @type {{names: (Place & {name: string})[]}} */
  let { names } = await api.get("/names");
  const list = h("ul", { class: "dialog-list" });
  const search = input("", "", { type: "search", placeholder: "Find a name", "aria-label": "Find a name" });

  function render() {
    const wanted = search.value.toLowerCase();
    const shown = names.filter(({ name }) => name.toLowerCase().includes(wanted));
    const lines = shown.map((learned) => nameLine(learned, () => forget(learned.name)));
    setChildren(list, lines.length > 0 ? lines : h("li", {}, "There are none."));
  }

  /** @param {string} name */
  async function forget(name) {
    await api.post("/names/forget", { name });
    names = names.filter((learned) => learned.name !== name);
    render();
  }

  search.addEventListener("input", render);
  render();
  const explanation = softText("These are suggested wherever a story mentions them. Forgetting one moves no story.");
  await showDialog({ title: "Learned names", body: [explanation, search, list] });
}

/**
 * @param {Place & {name: string}} learned
 * @param {() => unknown} onForget
 */
function nameLine({ name, lat, lon }, onForget) {
  const position = small(`${lat.toFixed(COORDINATE_DECIMALS)}, ${lon.toFixed(COORDINATE_DECIMALS)}`);
  const forgetButton = button("Forget", onForget, { class: "quiet", "aria-label": `Forget ${name}` });
  return h("li", {}, row(h("span", { class: "grow" }, name, " ", position), forgetButton));
}
