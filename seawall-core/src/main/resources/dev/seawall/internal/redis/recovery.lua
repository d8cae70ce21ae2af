-- Lists the calling node, and starts a new term or epoch if Redis may have forgotten something.
-- Runs after state.lua: in every sync, and in a write unless all is steady.
--
-- Error    'MISMATCH <settings>' if live members have other settings

local settings, reset = ARGV[2], ARGV[6] == '1'
local rest = redis.call('HMGET', state, 'settings', 'server', 'previous', 'awaited', 'began', 'cold',
  'latest', 'pruned', 'resettled')

local resettled = rest[1] and rest[1] ~= settings
if resettled then
  if (tonumber(rest[7]) or 0) >= now then return redis.error_reply('MISMATCH ' .. rest[1]) end
  redis.call('DEL', state)
  s, rest = parse({}), {}
end
for i, field in ipairs({'settings', 'server', 'previous', 'awaited'}) do s[field] = rest[i] or '' end
for i, field in ipairs({'began', 'cold', 'latest', 'pruned', 'resettled'}) do
  s[field] = tonumber(rest[4 + i]) or 0
end

-- Reported until the partition opens, so that it outlasts a lost reply or a node's death.
if resettled then set('resettled', 1) end

-- A closed partition stores nothing, so one new epoch is enough until it opens.
local function newEpoch()
  if s.cold == 1 then return end
  set('epoch', newId())
  set('began', now)
  if s.opens ~= 0 then set('cold', 1) end
  append(NONE, '\0\0', 1)
end

-- master_replid2 changes at each promotion. master_replid also changes when a first replica
-- attaches, as it does just after a restart, and a second term then would void the entries.
local info = redis.call('INFO', 'server', 'replication')
local _, runId = info:find('run_id:', 1, true)
local _, replId = info:find('master_replid2:', 1, true)
local server = info:sub(runId + 1, runId + 40) .. info:sub(replId + 1, replId + 40)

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
