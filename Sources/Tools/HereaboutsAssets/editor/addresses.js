// Where the server is, for this browser and for the public. A proxy may serve it under a path, such as /places/, so no
// script of the editor writes an address that starts with a slash.
import { session } from "./session.js";

/** The folder that the editor's page is in. */
export const SERVER_ROOT = new URL(".", location.href);

const LOOPBACK_ADDRESS = /\/\/(localhost|127\.|\[::1)/;

/**
 * The full address at which this browser reaches a path of the server.
 * @param {string} path The server's answers give one with a slash in front, which stands for the server's own root.
 */
export function serverAddress(path) {
  return joined(SERVER_ROOT.href, path);
}

/**
 * The full address at which the public reaches a path of the server.
 * @param {string} path
 */
export function publicAddress(path) {
  return joined(session.site.address || SERVER_ROOT.href, path);
}

/** Whether the public address leads only to the machine that it is typed on. */
export function isPublicAddressLocal() {
  return LOOPBACK_ADDRESS.test(publicAddress(""));
}

/**
 * @param {string} root
 * @param {string} path
 */
function joined(root, path) {
  return `${root.replace(/\/+$/, "")}/${path.replace(/^\//, "")}`;
}
