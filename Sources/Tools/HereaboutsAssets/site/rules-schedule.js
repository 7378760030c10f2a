// Whether a story is within its dates and hours. These are the engine's `Schedule` and `Hours`.

const MILLISECONDS_PER_SECOND = 1000;
const MINUTES_PER_HOUR = 60;
const MINUTES_PER_DAY = 24 * MINUTES_PER_HOUR;
const WEEKDAYS = ["Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun"];
/** The server always writes hours in one form, such as "Mon,Tue 11:30-14:00". With no days, they apply on every day. */
const HOURS = /^(?:(?<days>\S+) )?(?<start>\d\d:\d\d)-(?<end>\d\d:\d\d)$/;

/** @type {Intl.DateTimeFormatOptions} */
const CLOCK_PARTS = { weekday: "short", hour: "2-digit", minute: "2-digit", hourCycle: "h23" };

/**
 * A format is slow to make, so each zone's is kept.
 * @type {Map<string | undefined, Intl.DateTimeFormat>}
 */
const clockFormats = new Map();

/** @typedef {{weekday: number, minute: number}} WallClock */

/**
 * @param {Story} story
 * @param {number} time Seconds since 1970.
 */
export function isLive(story, time) {
  const date = new Date(time * MILLISECONDS_PER_SECOND);
  if (story.start && date < new Date(story.start)) return false;
  if (story.end && date >= new Date(story.end)) return false;
  if (!story.hours?.length) return true;

  const clock = wallClock(date, story.time_zone);
  return clock !== undefined && story.hours.some((hours) => isWithinHours(clock, hours));
}

/**
 * @param {Date} date
 * @param {string | undefined} timeZone Undefined means the phone's own.
 * @returns {WallClock | undefined} Undefined if the browser does not know the zone.
 */
function wallClock(date, timeZone) {
  try {
    const format = clockFormats.get(timeZone) ?? new Intl.DateTimeFormat("en-US", { ...CLOCK_PARTS, timeZone });
    clockFormats.set(timeZone, format);
    const parts = Object.fromEntries(format.formatToParts(date).map(({ type, value }) => [type, value]));
    return { weekday: WEEKDAYS.indexOf(parts.weekday), minute: minuteOfDay(`${parts.hour}:${parts.minute}`) };
  } catch {
    return undefined;
  }
}

/**
 * Hours that run past midnight belong to the day on which they start. Equal times mean a whole day.
 * @param {WallClock} clock
 * @param {string} hours
 */
function isWithinHours(clock, hours) {
  const parts = HOURS.exec(hours)?.groups;
  if (!parts) return false;
  const start = minuteOfDay(parts.start);
  const minutesLong = wrapped(minuteOfDay(parts.end) - start) || MINUTES_PER_DAY;
  if (wrapped(clock.minute - start) >= minutesLong) return false;

  const startDay = WEEKDAYS.at(clock.minute >= start ? clock.weekday : clock.weekday - 1);
  return !parts.days || parts.days.split(",").some((day) => day === startDay);
}

/** @param {string} time Such as "14:30". */
function minuteOfDay(time) {
  const [hour, minute] = time.split(":").map(Number);
  return hour * MINUTES_PER_HOUR + minute;
}

/** @param {number} minutes */
function wrapped(minutes) {
  return (minutes + MINUTES_PER_DAY) % MINUTES_PER_DAY;
}
