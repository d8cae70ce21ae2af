-- Renews a node's read lease and gives it the log that it has not applied; or takes it off the
-- roster. A sync that names a closed term is also the node's check-in to it. Runs after recovery.lua.
--
-- ARGV     9 the node's position, 10 '1' to leave
-- Reply    the state's summary, then the records that end at the head; fewer than the node
--          lacks if the log was trimmed

local CHECK_IN_TIME, LISTED_AFTER_DEADLINE = 5000, 60000
local position = tonumber(ARGV[9])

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

if ARGV[10] == '1' then
  unlist(node)
  if s.roster == '' then set('latest', 0) end
  redis.call('SPUBLISH', channel, 'X' .. node)
  return {finish()}
end

set(own, now + lease)
set('latest', now + lease)

if s.opens ~= 0 then
  -- A sync from before the term may run late, and says nothing of what its node has done since.
  local current = knownTerm == s.term
  if current then set('awaited', without(s.awaited, node)) end
  local complete = s.cold == 1 or s.awaited == '' or now >= s.began + CHECK_IN_TIME
  if current and complete and now >= s.opens then
    if s.awaited ~= '' then newEpoch() end
    while s.awaited ~= '' do unlist(s.awaited:sub(1, 8)) end
    set('opens', 0)
    set('cold', 0)
    set('resettled', 0)
    redis.call('SPUBLISH', channel, 'O')
  end
elseif now >= s.pruned + LISTED_AFTER_DEADLINE / 12 then
  -- The one walk over the members, shared by all of them: once in 5 s.
  set('pruned', now)
  local roster = s.roster
  for at = 1, #roster, 8 do
    local id = roster:sub(at, at + 7)
    if id ~= node and get('n' .. id) + LISTED_AFTER_DEADLINE < now then
      unlist(id)
    end
  end
end

sweepMarks(1000)

local reply = {finish()}
if knownTerm ~= NONE and position >= s.trimmed then
  for seq = position + 1, s.head do reply[#reply + 1] = get('l' .. seq) end
end
return reply
