// Finds a typed address in the site's list of streets, which is downloaded whole. So the address is sent nowhere.
import { fetchJSON } from "./page.js";
import { wordsOf } from "./text-search.js";

/**
 * A street or a named place. `at` is a latitude and a longitude. Each of a street's `numbers` is a house number, a
 * latitude and a longitude.
 * @typedef {{name: string, at: number[], numbers?: number[][]}} Entry
 * @typedef {Point & {name: string}} Address
 */

const MOST_SUGGESTIONS = 3;
/** A shorter query is the start of too many names. */
const LEAST_LETTERS = 3;
/** A number that is further than this from any that a street has is probably on another street. */
const WIDEST_NUMBER_GAP = 300;

export class AddressBook {
  /** @type {Map<string, string>} */
  #spellings;
  /** @type {(Entry & {words: string[], joined: string})[]} */
  #entries;

  static async load() {
    return new AddressBook(await fetchJSON("site/streets.json"));
  }

  /** @param {{spellings: Record<string, string>, entries: Entry[]}} list */
  constructor({ spellings, entries }) {
    this.#spellings = new Map(Object.entries(spellings));
    this.#entries = entries.map((entry) => {
      const words = wordsOf(entry.name).map((word) => this.#usualSpelling(word));
      return { ...entry, words, joined: words.join("") };
    });
  }

  /**
   * The best first. Anything after a comma, such as the town, is ignored.
   * @param {string} query Such as "1200 south st" or "Clark Park".
   * @returns {Address[]}
   */
  find(query) {
    const { number, words } = splitNumber(query.split(",")[0]);
    if (words.join("").length < LEAST_LETTERS) return [];

    const found = this.#entries.flatMap((entry) => {
      const address = this.#hasWords(entry, words) ? addressOn(entry, number) : undefined;
      return address ? [{ ...address, extraWords: entry.words.length - words.length }] : [];
    });
    found.sort((first, second) => first.numberGap - second.numberGap || first.extraWords - second.extraWords);
    const distinct = new Map(found.toReversed().map((address) => [address.name, address]));
    return found.filter((address) => distinct.get(address.name) === address).slice(0, MOST_SUGGESTIONS);
  }

  /**
   * The last word may be unfinished.
   * @param {{words: string[], joined: string}} entry
   * @param {string[]} typedWords
   */
  #hasWords(entry, typedWords) {
    // This finds "Lindenstraße" from "Linden Str".
    if (typedWords.length > 1 && entry.joined.startsWith(typedWords.join(""))) return true;
    return typedWords.every((typed, index) => {
      const isLast = index === typedWords.length - 1;
      const usual = this.#usualSpelling(typed);
      return entry.words.some((word) => word === usual || (isLast && word.startsWith(typed)));
    });
  }

  /** @param {string} word */
  #usualSpelling(word) {
    return this.#spellings.get(word) ?? word.replace(/^(\d+)(st|nd|rd|th)$/, "$1");
  }
}

/**
 * Takes a house number, such as "12", "12a" or "219-32", from either end of an address.
 * @param {string} text
 * @returns {{number?: {value: number, text: string, comesFirst: boolean}, words: string[]}}
 */
function splitNumber(text) {
  const leading = /^\s*(?<number>\d+(?:-\d+|[a-z])?)\s+(?<street>.+)$/i.exec(text);
  const trailing = /^(?<street>.+)\s(?<number>\d+(?:-\d+|[a-z])?)\s*$/i.exec(text);
  const parts = (leading ?? trailing)?.groups;
  if (!parts) return { words: wordsOf(text) };
  const number = { value: parseInt(parts.number, 10), text: parts.number, comesFirst: leading !== null };
  return { number, words: wordsOf(parts.street) };
}

/**
 * Where a house number is on a street, or with none the street or place itself. Undefined if it cannot be there.
 * @param {Entry} entry
 * @param {{value: number, text: string, comesFirst: boolean} | undefined} number
 * @returns {(Address & {numberGap: number}) | undefined}
 */
function addressOn(entry, number) {
  const whole = { name: entry.name, lat: entry.at[0], lon: entry.at[1], numberGap: 0 };
  if (!number) return whole;
  if (!entry.numbers) return undefined;

  const gaps = entry.numbers.map(([known]) => Math.abs(known - number.value));
  const numberGap = Math.min(...gaps);
  // The street is still offered, but without the number and after any street that has it.
  if (numberGap > WIDEST_NUMBER_GAP) return { ...whole, numberGap: WIDEST_NUMBER_GAP + 1 };

  const [, lat, lon] = entry.numbers[gaps.indexOf(numberGap)];
  const name = number.comesFirst ? `${number.text} ${entry.name}` : `${entry.name} ${number.text}`;
  return { name, lat, lon, numberGap };
}
