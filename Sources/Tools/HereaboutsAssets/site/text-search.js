// Compares text as people type it: without letter case or accents.

/** @param {string} text */
export function fold(text) {
  return text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase().replaceAll("ß", "ss");
}

/**
 * The folded words of a text.
 * @param {string} text
 * @returns {string[]}
 */
export function wordsOf(text) {
  return (
    fold(text)
      .replace(/['’]/g, "")
      .match(/[\p{L}\p{N}]+/gu) ?? []
  );
}
