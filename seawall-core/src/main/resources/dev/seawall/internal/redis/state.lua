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
local NONE = '\0\0\0\0\0\0\0\0'

local state, node, settings, lease = KEYS[1], ARGV[1], ARGV[2], tonumber(ARGV[3])
local knownTerm, knownHead, reset, channel = ARGV[4], tonumber(ARGV[5]), ARGV[6] == '1', ARGV[7]
local time = redis.call('TIME')
local now = time[1] * 1000 + math.floor(time[2] / 1000)

local FIELDS = {'settings', 'server', 'term', 'previous', 'epoch', 'roster', 'awaited', -- text
  'fork', 'began', 'opens', 'cold', 'latest', 'head', 'trimmed', 'size', 'pruned', 'swept', 'queued',
  'resettled'}
FIELDS[#FIELDS + 1] = 'n' .. node
local stored = redis.call('HMGET', state, unpack(FIELDS))

local resettled = stored[1] and stored[1] ~= settings
if resettled then
  if (tonumber(redis.call('HGET', state, 'latest')) or 0) >= now then
    return redis.error_reply('MISMATCH ' .. stored[1])
  end
  redis.call('DEL', state)
  stored = {}
end

local s, updates = {}, {}
for i, field in ipairs(FIELDS) do
  if i <= 7 then s[field] = stored[i] or '' else s[field] = tonumber(stored[i]) or 0 end
end

local function set(field, value)
  if s[field] ~= value then
    s[field] = value
    updates[#updates + 1] = field
    updates[#updates + 1] = value
  end
end

-- Stores the state and gives the first element of the reply.
local function finish()
  if #updates > 0 then redis.call('HSET', state, unpack(updates)) end
  updates = {}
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
  for at = 1, #members, 8 do
    if members:sub(at, at + 7) == id then return members:sub(1, at - 1) .. members:sub(at + 8) end
  end
  return members
end

local function unlist(id)
  set('roster', without(s.roster, id))
  set('awaited', without(s.awaited, id))
  redis.call('HDEL', state, 'n' .. id)
end

-- Logs one record, and publishes it. Long keys count as several changes, which bounds the bytes.
local function append(writer, targets, count)
  local cost = math.max(count, math.ceil(#targets / 400))
  local record = struct.pack('>I4', cost) .. writer .. targets
  local size, trimmed = s.size + cost, s.trimmed
  while size > LOG_SIZE and trimmed < s.head do
    trimmed = trimmed + 1
    size = size - struct.unpack('>I4', redis.call('HGET', state, 'l' .. trimmed))
    redis.call('HDEL', state, 'l' .. trimmed)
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
  local marks, others, own = redis.call('HGET', state, field) or '', '', nil
  for at = 1, #marks, 14 do
    local mark, deadline = struct.unpack('>c8I6', marks, at)
    if deadline > when then
      if mark == id then own = deadline else others = others .. marks:sub(at, at + 13) end
    end
  end
  return others, own
end

-- Every mark that is set joins a queue, so expired ones are found without a scan. They stay while
-- a snapshot from before their end may be stored, since nothing is logged when a mark runs out.
local function sweepMarks(budget)
  local swept, before = s.swept, now - SNAPSHOT_AGE
  while swept < s.queued and budget > 0 do
    local item = redis.call('HGET', state, 'q' .. (swept + 1))
    if struct.unpack('>I6', item) > before then break end
    for _, field in ipairs(cmsgpack.unpack(item:sub(7))) do
      if liveMarks(field, before) == '' then redis.call('HDEL', state, field) end
      budget = budget - 1
    end
    swept = swept + 1
    redis.call('HDEL', state, 'q' .. swept)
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
if ARGV[6] ~= '2' or knownTerm ~= s.term or math.abs(s['n' .. node] - lease - now) > SAME_SERVER then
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

local listed = s['n' .. node] ~= 0
if not listed then
  set('roster', s.roster .. node)
  set('n' .. node, now)
end
-- A node that delivers a long queue before its first sync is alive too.
if not listed or s.opens ~= 0 then set('latest', now + lease) end
