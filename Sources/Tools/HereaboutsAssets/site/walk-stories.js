// Fetches a walk's stories as a phone does: all of them if they are few enough, and otherwise the tiles of its square.
// The requests are the same every time, wherever the reader has got to.
import { siteAddress } from "./page.js";
import { tilesUnder } from "./walk-tiles.js";

/** A square has nine tiles at most, except near a pole. */
const MOST_TILES = 16;

/** @returns {Promise<PublisherConfig>} */
export function fetchConfig() {
  return fetchLatest("v1/config.json");
}

/**
 * @param {PublisherConfig} config
 * @param {Extent} square
 * @returns {Promise<Story[]>}
 */
export async function fetchStories(config, square) {
  const paths = config.catalog === "whole" ? ["v1/catalog/stories"] : tilePaths(config, square);
  const parts = await Promise.all(paths.map(fetchAllPages));
  // Shops and deals are only for readers who have asked their app for them. Only a deal has a `route`.
  return joinParts(parts.flat().filter((story) => !story.shop && !story.route));
}

/**
 * @param {PublisherConfig} config
 * @param {Extent} square
 */
function tilePaths({ coverage = [] }, square) {
  const tiles = (tilesUnder(square, MOST_TILES) ?? []).filter((tile) =>
    coverage.some(([row, first, last]) => row === tile.row && first <= tile.column && tile.column <= last),
  );
  return tiles.map(({ row, column }) => `v1/tiles/${row}/${column}`);
}

/**
 * Fetches the stories of BASE.json, BASE-2.json and so on. Each page says how many pages there are.
 * @param {string} basePath
 * @returns {Promise<Story[]>}
 */
async function fetchAllPages(basePath) {
  const pages = [await fetchLatest(`${basePath}.json`)];
  for (let number = 2; number <= pages[0].pages; number++) pages.push(await fetchLatest(`${basePath}-${number}.json`));
  return pages.flatMap((page) => page.stories);
}

/**
 * A story may come in several parts, each with some of its places.
 * @param {Story[]} parts
 */
function joinParts(parts) {
  /** @type {Map<string, Story>} */
  const stories = new Map();
  for (const part of parts) {
    const story = stories.get(part.id) ?? { ...part, places: [] };
    const knownIds = new Set(story.places.map((place) => place.id));
    story.places.push(...part.places.filter((place) => !knownIds.has(place.id)));
    stories.set(part.id, story);
  }
  return [...stories.values()];
}

/** @param {string} path */
async function fetchLatest(path) {
  // With "no-cache" the browser asks the server each time, and is sent the file only if it has changed.
  const response = await fetch(siteAddress(path), { cache: "no-cache", credentials: "omit" });
  if (!response.ok) throw new Error(`the server answered with the status ${response.status}`);
  return response.json();
}
