// The People tab of the settings, where an admin invites people, changes their roles and removes them.
import { serverAddress } from "./addresses.js";
import { api, refreshSession } from "./api.js";
import { showConfirmation, showSecret } from "./dialogs.js";
import { h, setChildren } from "./dom.js";
import { field, input, requiredSelect, select } from "./fields.js";
import { form, submitButton } from "./forms.js";
import { card, fieldColumns, row } from "./layout.js";
import { replacePage } from "./navigation.js";
import { ROLE_LABELS } from "./session.js";
import { safeWebAddress } from "./text.js";
import { badge, button, small, table } from "./widgets.js";

const ROLES_EXPLANATION =
  "Retailers post deals from their own shops. Contributors write their own drafts. " +
  "Editors also import, review and publish. Admins also have these settings.";

/**
 * Shows the tab.
 * @param {HTMLElement} body
 */
export async function showPeopleTab(body) {
  /** @type {{accounts: Account[]}} */
  const { accounts } = await api.get("/accounts");
  setChildren(
    body,
    card("People", table(["Who", "Role", ""], accounts.map(accountCells))),
    card("Add someone", small(ROLES_EXPLANATION), invitationForm()),
  );
}

/**
 * One row of the table: who the person is, their role, and the buttons, whose column has no heading.
 * @param {Account} account
 * @returns {Child[]}
 */
function accountCells(account) {
  // A person counts as invited until they have set a password.
  const invitedBadge = !account.has_password && badge("Invited", "info");
  const identity = [h("strong", {}, account.name), " ", invitedBadge, h("br"), small(account.email)];
  const buttons = row(
    button("Password link", () => makePasswordLink(account)),
    button("Remove", () => remove(account), { class: "danger" }),
  );
  return [identity, roleMenu(account), buttons];
}

/** @param {Account} account */
function roleMenu(account) {
  // The menu is in no form, so its field name is empty.
  const menu = select("", ROLE_LABELS, account.role, { "aria-label": `Role of ${account.name}` });
  menu.addEventListener("change", async () => {
    try {
      await api.put(`/accounts/${account.id}`, { role: menu.value });
    } finally {
      // After a refusal, this puts the menu back to the role that the person still has.
      await reloadTab();
    }
  });
  return menu;
}

function invitationForm() {
  const noAttributes = {};
  return form(
    invite,
    noAttributes,
    fieldColumns(
      field("Name", input("name")),
      field("Email", input("email", "", { type: "email", required: true })),
      field("Role", requiredSelect("role", ROLE_LABELS)),
    ),
    h("div", {}, submitButton("Make their link")),
  );
}

/** @param {FormValues} values */
async function invite(values) {
  const { account, link } = await api.post("/accounts", values);
  await showPasswordLink(account, link);
  await reloadTab();
}

/** @param {Account} account */
async function makePasswordLink(account) {
  const { link } = await api.post(`/accounts/${account.id}/link`);
  await showPasswordLink(account, link);
}

/**
 * @param {Account} account
 * @param {string} link It is only a path if the site has no public address.
 */
async function showPasswordLink(account, link) {
  await showSecret({
    title: "A one-time link",
    explanation: `Send this to ${account.email}. It sets their password, and works once, for three days.`,
    secret: safeWebAddress(link) ?? serverAddress(link),
  });
}

/** @param {Account} account */
async function remove(account) {
  await showConfirmation({
    title: `Remove ${account.name}?`,
    body: "They are signed out at once. Their stories stay.",
    action: "Remove",
    onConfirm: async () => {
      await api.delete(`/accounts/${account.id}`);
      await reloadTab();
    },
  });
}

/** Shows the tab afresh. The session is fetched too, since an admin may have changed or removed their own account. */
async function reloadTab() {
  await refreshSession();
  replacePage("#/settings/people");
}
