// The grid of tiles into which the server divides the public stories, when they are too many to fetch at once. It is
// described in docs/protocol.md.
//
// Rows are bands of latitude, counted from the south pole. Each row is cut into columns, counted eastwards from
// longitude -180. Rows nearer a pole have fewer columns, so that every tile is a square of about 7 km.

/** @typedef {{row: number, column: number}} Tile */

/** A degree of latitude is about 111 km, so a sixteenth of one is about 7 km. */
const ROWS_PER_DEGREE = 16;
const LAST_ROW = 180 * ROWS_PER_DEGREE - 1;
const COLUMNS_AT_EQUATOR = 360 * ROWS_PER_DEGREE;

/**
 * Lists the tiles that a box touches.
 * @param {Extent} extent
 * @param {number} mostTiles
 * @returns {Tile[] | undefined} Undefined if there would be more than `mostTiles`.
 */
export function tilesUnder([west, south, east, north], mostTiles) {
  // A box that crosses the antimeridian goes on past 180, and `% columnCount` brings its columns back into range.
  const unwrappedEast = east < west ? east + 360 : east;
  // The north pole itself would fall in a row beyond the last.
  const lastRow = Math.min(rowAt(north), LAST_ROW);

  const tiles = [];
  for (let row = rowAt(south); row <= lastRow; row++) {
    const columnCount = columnCountOf(row);
    const lastColumn = columnAt(unwrappedEast, columnCount);
    for (let column = columnAt(west, columnCount); column <= lastColumn; column++) {
      tiles.push({ row, column: column % columnCount });
      if (tiles.length > mostTiles) return undefined;
    }
  }
  return tiles;
}

/** @param {number} latitude */
function rowAt(latitude) {
  return Math.floor((latitude + 90) * ROWS_PER_DEGREE);
}

/** @param {number} row */
function columnCountOf(row) {
  const middleLatitude = -90 + (row + 0.5) / ROWS_PER_DEGREE;
  return Math.floor(COLUMNS_AT_EQUATOR * Math.cos((middleLatitude * Math.PI) / 180));
}

/**
 * @param {number} longitude
 * @param {number} columnCount The number of columns in the row.
 */
function columnAt(longitude, columnCount) {
  return Math.floor(((longitude + 180) / 360) * columnCount);
}
