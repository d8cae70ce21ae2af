-- The opening of sync.lua and write.lua: loads a partition's state, lists the calling node, and
-- starts a new term or epoch if Redis may have forgotten something.
--
-- KEYS[1]  the state hash
-- ARGV     1 node id, 2 settings that all members must share, 3 lease time in ms,
--          4 the term that the node knows (zeros: none), 5 the highest head it has seen in it,
--          6 '1' to ask for a new term and epoch, '2' if its last sync came over this connection,
--          7 the partition's channel, 8 random bytes
-- Error    'MISMATCH <settings>' if live members have other settings
--
-- Ids are 8 bytes. Times are Redis's, in ms. docs/protocol.md lists the fields.

local LOG_SIZE, SNAPSHOT_AGE, SAME_SERVER = 10000, 5000, 400
local AT_ONCE = 2000 -- arguments of one call, since Lua can unpack only so many
local NONE = '\0\0\0\0\0\0\0\0'

local state, node, settings, lease = KEYS[1], ARGV[1], ARGV[2], tonumber(ARGV[3])
local knownTerm, knownHead, reset, channel = ARGV[4], tonumber(ARGV[5]), ARGV[6] == '1', ARGV[7]
local time = redis.call('TIME')
local now = time[1] * 1000 + math.floor(time[2] / 1000)

local own = 'n' .. node
local stored = redis.call('HMGET', state, 'settings', 'server', 'term', 'previous', 'epoch', 'roster',
  'awaited', 'fork', 'began', 'opens', 'cold', 'latest', 'head', 'trimmed', 'size', 'pruned', 'swept',
  'queued', 'resettled', own)

local resettled = stored[1] and stored[1] ~= settings
if resettled then
  if (tonumber(redis.call('HGET', state, 'latest')) or 0) >= now then
    return redis.error_reply('MISMATCH ' .. stored[1])
  end
  redis.call('DEL', state)
  stored = {}
end

-- The state as this script sees it. A field that is false is not there; one that is nil is unread.
local s = {settings = stored[1] or '', server = stored[2] or '', term = stored[3] or '',
  previous = stored[4] or '', epoch = stored[5] or '', roster = stored[6] or '',
  awaited = stored[7] or '', fork = (stored[8] or 0) + 0, began = (stored[9] or 0) + 0,
  opens = (stored[10] or 0) + 0, cold = (stored[11] or 0) + 0, latest = (stored[12] or 0) + 0,
  head = (stored[13] or 0) + 0, trimmed = (stored[14] or 0) + 0, size = (stored[15] or 0) + 0,
  pruned = (stored[16] or 0) + 0, swept = (stored[17] or 0) + 0, queued = (stored[18] or 0) + 0,
  resettled = (stored[19] or 0) + 0, [own] = tonumber(stored[20]) or false}
local changed = {}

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
    s.opens == 0 and 1 or 0, s.resettled)
end

-- Mixes in the time, so that a script that runs twice cannot bring back an id.
local ids = 0
local function newId()
  ids = ids + 1
  local hex = redis.sha1hex(ARGV[8] .. time[1] .. ' ' .. time[2] .. ' ' .. s.head .. ' ' .. ids)
  return struct.pack('>I4I4', tonumber(hex:sub(1, 8), 16), tonumber(hex:sub(9, 16), 16))
end

local function without(members, id)
  local at = members:find(id, 1, true)
  while at and at % 8 ~= 1 do at = members:find(id, at + 1, true) end
  return at and members:sub(1, at - 1) .. members:sub(at + 8) or members
end

local function unlist(id)
  set('roster', without(s.roster, id))
  set('awaited', without(s.awaited, id))
  set('n' .. id, false)
end

-- Logs one record, and publishes it. Long keys count as several changes, which bounds the bytes.
local function append(writer, targets, count)
  local cost = math.max(count, math.ceil(#targets / 400))
  local record = struct.pack('>I4', cost) .. writer .. targets
  local size, trimmed = s.size + cost, s.trimmed
  while size > LOG_SIZE and trimmed < s.head do
    trimmed = trimmed + 1
    local field = 'l' .. trimmed
    size = size - struct.unpack('>I4', get(field))
    set(field, false)
  end
  set('size', size)
  set('trimmed', trimmed)
  set('head', s.head + 1)
  set('l' .. s.head, record)
  if s.roster ~= node then
    redis.call('SPUBLISH', channel, 'R' .. s.term .. struct.pack('>I8', s.head) .. record)
  end
end

-- A closed partition stores nothing, so one new epoch is enough until it opens.
local function newEpoch()
  if s.cold == 1 then return end
  set('epoch', newId())
  set('began', now)
  if s.opens ~= 0 then set('cold', 1) end
  append(NONE, '\0\0', 1)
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

-- Reported until the partition opens, so that it outlasts a lost reply or a node's death.
if resettled then set('resettled', 1) end

-- master_replid2 changes at each promotion. master_replid also changes when a first replica
-- attaches, as it does just after a restart, and a second term then would void the entries.
-- INFO costs as much as the rest of a write. It is left out just after a sync on the same
-- connection: to have lost anything since, the server would have had to be demoted, reloaded and
-- promoted again in that time.
local server = s.server
if ARGV[6] ~= '2' or knownTerm ~= s.term or math.abs((s[own] or 0) - lease - now) > SAME_SERVER then
  local info = redis.call('INFO', 'server', 'replication')
  local _, runId = info:find('run_id:', 1, true)
  local _, replId = info:find('master_replid2:', 1, true)
  server = info:sub(runId + 1, runId + 40) .. info:sub(replId + 1, replId + 40)
end

local rewound = knownTerm == s.term and knownHead > s.head
local moved = s.server ~= server or rewound
if moved or reset or (s.roster ~= '' and s.latest < now) then
  local doubtful = reset or rewound or s.roster == '' or s.opens ~= 0
  set('settings', settings)
  set('server', server)
  set('previous', s.term)
  set('fork', s.head)
  set('term', newId())
  set('began', now)
  set('awaited', s.roster)
  -- If members merely lapsed on this same server, no read lease can still be running.
  set('opens', (moved or reset) and now + lease or math.max(s.opens, now))
  set('cold', 0)
  if doubtful then newEpoch() end
end

if knownTerm ~= NONE and knownTerm ~= s.term and (knownTerm ~= s.previous or knownHead > s.fork) then
  newEpoch()
end

local listed = s[own]
if not listed then
  set('roster', s.roster .. node)
  set(own, now)
end
-- A node that delivers a long queue before its first sync is alive too.
if not listed or s.opens ~= 0 then set('latest', now + lease) end
