-- The opening of sync.lua and write.lua: loads a partition's state, and has what both do with it.
--
-- KEYS[1]  the state hash
-- ARGV     1 node id, 2 settings that all members must share, 3 lease time in ms,
--          4 the term that the node knows (zeros: none), 5 the highest head it has seen in it,
--          6 '1' to ask for a new term and epoch, '2' if its last sync came over this connection,
--          7 the partition's channel, 8 random bytes
--
-- Ids are 8 bytes. Times are Redis's, in ms. docs/protocol.md lists the fields.

local LOG_SIZE, TRIM_AHEAD, SNAPSHOT_AGE, JUST_SYNCED = 10000, 32, 5000, 400
local AT_ONCE = 2000 -- arguments of one call, since Lua can unpack only so many
local NONE = '\0\0\0\0\0\0\0\0'

local state, node, lease = KEYS[1], ARGV[1], ARGV[3] + 0
local knownTerm, knownHead, channel = ARGV[4], ARGV[5] + 0, ARGV[7]
local time = redis.call('TIME')
local now = time[1] * 1000 + math.floor(time[2] / 1000)

local own = 'n' .. node

-- The state as this script sees it. A field that is false is not there; one that is nil is unread.
local function parse(row)
  return {term = row[1] or '', epoch = row[2] or '', roster = row[3] or '', fork = (row[4] or 0) + 0,
    opens = (row[5] or 0) + 0, head = (row[6] or 0) + 0, trimmed = (row[7] or 0) + 0,
    size = (row[8] or 0) + 0, swept = (row[9] or 0) + 0, queued = (row[10] or 0) + 0,
    [own] = row[11] and row[11] + 0 or false}
end
local s = parse(redis.call('HMGET', state, 'term', 'epoch', 'roster', 'fork', 'opens', 'head',
  'trimmed', 'size', 'swept', 'queued', own))
local changed = {}

-- Whether the node has just synced, over this connection, and nothing has happened since. To have
-- lost anything, the server would have had to be demoted, reloaded and promoted in that time.
local steady = ARGV[6] == '2' and s.term == knownTerm and s.opens == 0 and s.head >= knownHead
  and s[own] and s[own] >= now and math.abs(s[own] - lease - now) <= JUST_SYNCED

local function get(field)
  if s[field] == nil then s[field] = redis.call('HGET', state, field) end
  return s[field]
end

-- Reads many fields with one call, for get to find.
local function fetch(fields)
  for from = 1, #fields, AT_ONCE do
    local found = redis.call('HMGET', state, unpack(fields, from, math.min(from + AT_ONCE - 1, #fields)))
    for i = 1, #found do
      if s[fields[from + i - 1]] == nil then s[fields[from + i - 1]] = found[i] end
    end
  end
end

local function set(field, value)
  if s[field] ~= value then s[field], changed[#changed + 1] = value, field end
end

local function apply(command, list)
  for from = 1, #list, AT_ONCE do
    redis.call(command, state, unpack(list, from, math.min(from + AT_ONCE - 1, #list)))
  end
end

-- Stores the state and gives the first element of the reply.
local function finish()
  local kept, gone = {}, {}
  for i = 1, #changed do
    local field = changed[i]
    if s[field] then kept[#kept + 1], kept[#kept + 2] = field, s[field] else gone[#gone + 1] = field end
  end
  apply('HSET', kept)
  apply('HDEL', gone)
  return struct.pack('>c8c8I8I8I8I4BB', s.term, s.epoch, s.head, s.fork, now, #s.roster / 8,
    s.opens == 0 and 1 or 0, s.resettled or 0)
end

-- Mixes in the time, so that a script that runs twice cannot bring back an id.
local ids = 0
local function newId()
  ids = ids + 1
  local hex = redis.sha1hex(ARGV[8] .. time[1] .. ' ' .. time[2] .. ' ' .. s.head .. ' ' .. ids)
  return struct.pack('>I4I4', tonumber(hex:sub(1, 8), 16), tonumber(hex:sub(9, 16), 16))
end

-- Logs one record, and publishes it. Long keys count as several changes, which bounds the bytes.
local function append(writer, targets, count)
  local cost = math.max(count, math.ceil(#targets / 400))
  local record = struct.pack('>I4', cost) .. writer .. targets
  local size, trimmed = s.size + cost, s.trimmed
  if size > LOG_SIZE then
    -- A little more than is needed, so that the next few writes have nothing to trim.
    while size > LOG_SIZE - TRIM_AHEAD and trimmed < s.head do
      trimmed = trimmed + 1
      local field = 'l' .. trimmed
      size = size - struct.unpack('>I4', get(field))
      set(field, false)
    end
  end
  set('size', size)
  set('trimmed', trimmed)
  set('head', s.head + 1)
  set('l' .. s.head, record)
  if s.roster ~= node then
    redis.call('SPUBLISH', channel, 'R' .. s.term .. struct.pack('>I8', s.head) .. record)
  end
end

-- The marks of a key are a row of (id, deadline). Gives those that are live at a time, but for one
-- id, and that id's deadline if it is live.
local function liveMarks(field, when, id)
  local marks, others, found = get(field) or '', '', nil
  for at = 1, #marks, 14 do
    local mark, deadline = struct.unpack('>c8I6', marks, at)
    if deadline > when then
      if mark == id then found = deadline else others = others .. marks:sub(at, at + 13) end
    end
  end
  return others, found
end

-- Every mark that is set joins a queue, so expired ones are found without a scan. They stay while
-- a snapshot from before their end may be stored, since nothing is logged when a mark runs out.
local function sweepMarks(budget)
  local swept, before = s.swept, now - SNAPSHOT_AGE
  while swept < s.queued and budget > 0 do
    local place = 'q' .. (swept + 1)
    if struct.unpack('>I6', get(place)) > before then break end
    local fields = cmsgpack.unpack(get(place):sub(7))
    fetch(fields)
    for _, field in ipairs(fields) do
      if liveMarks(field, before) == '' then set(field, false) end
    end
    set(place, false)
    swept, budget = swept + 1, budget - #fields
  end
  set('swept', swept)
end
