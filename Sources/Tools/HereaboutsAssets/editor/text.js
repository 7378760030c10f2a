// Small helpers that word the text on the pages, and that parse what people type into forms.

/**
 * Writes a count with its noun, such as "1 story" or "1,200 stories".
 * @param {number} count
 * @param {string} singular
 * @param {string} [plural]
 */
export function pluralize(count, singular, plural = `${singular}s`) {
  return `${count.toLocaleString()} ${count === 1 ? singular : plural}`;
}

/**
 * Makes the first letter a capital.
 * @param {string} text
 */
export function capitalize(text) {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

/**
 * Gives a message a capital and a full stop. The server's messages have neither.
 * @param {string} message
 */
export function asSentence(message) {
  return capitalize(withFullStop(message));
}

/**
 * Ends a message with a full stop, unless it is ended already.
 * @param {string} message
 */
export function withFullStop(message) {
  const isEnded = /[.?]$/.test(message);
  return isEnded ? message : `${message}.`;
}

/**
 * Joins the parts that are there, so that a part can be written as `condition && text`.
 * @param {(string | false | undefined)[]} parts
 * @param {string} separator
 */
export function joinPresent(parts, separator) {
  return parts.filter(Boolean).join(separator);
}

/**
 * Splits a typed list into its items, trimmed and without empty ones.
 * @param {string} text
 * @param {string | RegExp} [separator] By default, a comma or a semicolon.
 */
export function splitList(text, separator = /[,;]/) {
  const items = text.split(separator).map((item) => item.trim());
  return items.filter(Boolean);
}

/**
 * Returns a URL if it is http or https, and otherwise undefined. A link to another kind, such as "javascript:", could
 * run a script.
 * @param {string | undefined} address
 */
export function safeWebAddress(address) {
  return /^https?:\/\//i.test(address ?? "") ? address : undefined;
}

/**
 * Adds up the `count` of each entry.
 * @param {{count: number}[]} entries
 */
export function totalCount(entries) {
  return entries.reduce((total, entry) => total + entry.count, 0);
}
