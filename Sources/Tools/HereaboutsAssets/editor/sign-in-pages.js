// The two pages that need no session: signing in, and the page that a one-time link opens to set a password.
import { api, postPassword, signIn } from "./api.js";
import { h, setChildren } from "./dom.js";
import { currentPasswordField, field, input, newPasswordField } from "./fields.js";
import { form, submitButton } from "./forms.js";
import { replacePage } from "./navigation.js";
import { session, updateSession } from "./session.js";
import { timeZoneField } from "./time-fields.js";
import { notice, small, softText } from "./widgets.js";

/**
 * Shows the sign-in form, which then leads to the page in the address bar. A site with no accounts yet shows how to
 * make the first one instead.
 * @param {View} view
 */
export async function showSignInPage({ root }) {
  if (session.needs_setup) {
    const advice = "Nobody has an account yet. Open the one-time link that the server printed when it started.";
    setChildren(root, signInCard("Nearly there", h("p", {}, advice)));
    return;
  }
  const signInForm = form(
    signInAndContinue,
    /* attributes */ {},
    field("Email", input("email", "", { type: "email", required: true, autocomplete: "username", autofocus: true })),
    currentPasswordField("Password", "password"),
    submitButton("Sign in"),
    small("Forgotten it? An admin can send you a link."),
  );
  setChildren(root, signInCard(`Sign in to ${session.site.name}`, signInForm));
}

/** @param {FormValues} credentials */
async function signInAndContinue(credentials) {
  await signIn(credentials);
  replacePage(location.hash || "#/stories");
}

/**
 * Shows the page of a one-time link, #/welcome/TOKEN. It sets an account's password, or makes a new site's first admin.
 * @param {View} view
 */
export async function showWelcomePage({ root, path }) {
  // The path is ["welcome", TOKEN].
  const token = path[1] ?? "";
  // This only asks whom the link is for. There is no account if it is for the first admin. `needs_time_zone` says
  // whether to ask for the site's time zone too.
  /** @type {{account?: Account, needs_time_zone?: boolean}} */
  const invitation = await api.post("/invitation", { token });
  const { account } = invitation;

  const emailAttributes = { type: "email", required: true, readonly: Boolean(account), autocomplete: "username" };
  const welcomeForm = form(
    (values) => acceptInvitation(token, values),
    /* attributes */ {},
    !account && field("Your name", input("name", "", { autocomplete: "name", autofocus: true })),
    field("Email", input("email", account?.email, emailAttributes)),
    newPasswordField(),
    invitation.needs_time_zone && timeZoneField(),
    submitButton(account ? "Save and sign in" : "Make the account"),
  );
  const title = account ? `Welcome, ${account.name}` : "Set up Hereabouts";
  const explanation = account ? "Choose a password for your account." : "This account will be the first admin.";
  setChildren(root, signInCard(title, softText(explanation), welcomeForm));
}

/**
 * @param {string} token
 * @param {FormValues} values
 */
async function acceptInvitation(token, values) {
  // `postPassword` retries while the server is busy, and takes a list of paths to try in turn. Here there is only one.
  updateSession(await postPassword(["/welcome"], { ...values, token }));
  replacePage("#/stories");
}

/**
 * Makes the box that both pages are shown in. It has a warning if the connection is not secure.
 * @param {string} title
 * @param {...Child} children
 */
function signInCard(title, ...children) {
  const httpsWarning = "Signing in needs https, unless the server is on this computer. Put it behind a proxy with TLS.";
  return h(
    "div",
    { class: "sign-in card stack" },
    h("img", { src: "assets/icon.svg", alt: "" }),
    // The tabindex lets app.js move the focus to the heading when the page opens.
    h("h1", { tabindex: -1 }, title),
    !isSecureContext && notice("bad", httpsWarning),
    children,
  );
}
