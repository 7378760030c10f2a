-- The requests of `make soak`, as a script for wrk. Its arguments are an API key, a tile's name and the number of stories.
-- At the end it prints how many requests of each kind it sent, and how many responses had each status.

local authorized, tile, story_count
local threads = {}

-- wrk can read only a thread's global variables.
sent_total = 0
sent_malformed = 0
sent_to_nowhere = 0
status_counts = {}

function setup(thread)
  table.insert(threads, thread)
end

function init(arguments)
  authorized = {Authorization = "Bearer " .. arguments[1], ["If-Match"] = "*"}
  tile = arguments[2]
  story_count = tonumber(arguments[3])
end

-- Of every hundred requests, one is an edit, two read the database, three are wrong, and one closes its connection.
-- The rest are readers' tiles and searches.
function request()
  sent_total = sent_total + 1
  local position = sent_total % 100
  local story_path = "/v1/stories/s" .. math.random(story_count)

  if position == 0 then
    local body = '{"status":"published","places":[{"lat":39.97,"lon":-75.16}],"title":"' .. sent_total .. '"}'
    return wrk.format("PUT", story_path, authorized, body)
  elseif position == 1 then
    return wrk.format("GET", story_path, {Authorization = authorized.Authorization})
  elseif position == 2 then
    return wrk.format("GET", "/v1/stories?limit=5&q=" .. sent_total, {Authorization = authorized.Authorization})
  elseif position == 3 then
    sent_malformed = sent_malformed + 1
    return wrk.format("POST", "/v1/stories", authorized, "{" .. sent_total)
  elseif position < 6 then
    sent_to_nowhere = sent_to_nowhere + 1
    return wrk.format("GET", "/nowhere/" .. sent_total)
  elseif position == 6 then
    return wrk.format("GET", "/healthz", {Connection = "close"})
  elseif position < 50 then
    return wrk.format("GET", "/v1/tiles/" .. tile .. ".json", {["Accept-Encoding"] = "gzip"})
  end
  return wrk.format("GET", "/v1/places/nearest?lon=-75&lat=" .. (39 + math.random()))
end

function response(status)
  status_counts[status] = (status_counts[status] or 0) + 1
end

function done(summary)
  local thread = threads[1]
  print("count malformed " .. thread:get("sent_malformed"))
  print("count nowhere " .. thread:get("sent_to_nowhere"))
  print("count unanswered " .. summary.errors.connect + summary.errors.read + summary.errors.write + summary.errors.timeout)
  for status, count in pairs(thread:get("status_counts")) do
    print("status " .. status .. " " .. count)
  end
end
