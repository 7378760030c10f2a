// Answers questions about one moment of a simulated day. Every `time` is in seconds after the day's start.
//
// A day's `path` is where the simulated reader went, as points in order of their time `t`, with `x` and `y` in metres
// east and north of the path's middle. `day.start` is in seconds since 1970.
//
// The report's scripts are joined into one, so they are not modules. The next line names what the others use from here.
/* exported readerAt, regionsAt, localClock */

const SECONDS_PER_HOUR = 3600;
const MILLISECONDS_PER_SECOND = 1000;

/**
 * Where the reader is and how they are moving. Between two points of the path, they move in a straight line,
 * and their way of moving (`travel`) is that of the earlier point.
 * @param {Day} day
 * @param {number} time
 * @returns {PathPoint}
 */
function readerAt(day, time) {
  const { from, to } = segmentAt(day.path, time);
  // A path of one point has a segment of no duration, which must not be divided by.
  const duration = to.t - from.t || 1;
  const progress = Math.min((time - from.t) / duration, 1);
  return { ...from, x: from.x + (to.x - from.x) * progress, y: from.y + (to.y - from.y) * progress };
}

/**
 * Finds, by binary search, the two neighbouring points of a path that a time lies between.
 * @param {PathPoint[]} path
 * @param {number} time
 */
function segmentAt(path, time) {
  let low = 0;
  let high = path.length - 1;
  while (high - low > 1) {
    const middle = Math.floor((low + high) / 2);
    if (path[middle].t <= time) {
      low = middle;
    } else {
      high = middle;
    }
  }
  return { from: path[low], to: path[high] };
}

/**
 * The geofences that the phone is watching. Each is watched between its times `from` and `to`, or to the end of the day
 * if it has no `to`.
 * @param {Day} day
 * @param {number} time
 */
function regionsAt(day, time) {
  return day.regions.filter((region) => region.from <= time && time < (region.to ?? Infinity));
}

/**
 * What the phone's own clock shows, in the forms that the report writes.
 * @param {Day} day
 * @param {number} time
 */
function localClock(day, time) {
  // The clocks may change during the day, so `day.offsets` has one offset from UTC, in seconds, for each hour. The
  // first is for the UTC hour in which the day starts, and is also used for any time that the list does not cover.
  const hourIndex = Math.floor((day.start + time) / SECONDS_PER_HOUR) - Math.floor(day.start / SECONDS_PER_HOUR);
  const offset = day.offsets[hourIndex] ?? day.offsets[0];

  // With the zone's offset added, the instant's text in UTC is the local time.
  const shifted = new Date((day.start + time + offset) * MILLISECONDS_PER_SECOND);
  const [year, month, dayOfMonth, hours, minutes, seconds] = shifted.toISOString().split(/[-T:.]/);
  return {
    date: `${year}-${month}-${dayOfMonth}`,
    monthAndDay: `${month}-${dayOfMonth}`,
    toTheMinute: `${hours}:${minutes}`,
    toTheSecond: `${hours}:${minutes}:${seconds}`,
  };
}
