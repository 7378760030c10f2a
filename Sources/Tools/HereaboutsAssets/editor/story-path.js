// How a story's id is written in an address of the public site, whose scripts import this too.

const SAFE_CHARACTER = /[A-Za-z0-9_-]/;

/**
 * A story's id as one segment of an address. `StoryPath.swift` does the same, and says why.
 * @param {string} id
 */
export function storyPath(id) {
  const bytes = [...new TextEncoder().encode(id)];
  const pieces = bytes.map((byte, index) => {
    const character = String.fromCharCode(byte);
    const isSafe = SAFE_CHARACTER.test(character) || (character === "." && index > 0);
    return isSafe ? character : `~${byte.toString(16).toUpperCase().padStart(2, "0")}`;
  });
  return pieces.join("");
}
