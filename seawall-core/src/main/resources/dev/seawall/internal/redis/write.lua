-- Invalidates keys and caches, sets and releases their marks, and logs it all as one record.
-- Runs after state.lua, and after recovery.lua unless all is steady.
--
-- KEYS     2... the entries to delete
-- ARGV     9 the changed targets, as the log holds them, 10 their count,
--          11 the node's id if it waits for acknowledgements, else that id less one;
--          then, for each cleared cache and each key with a mark to change, four more: the target,
--          a mark's id (zeros: none), ms to hold that mark (0 releases it), and ms for which the
--          target stays marked in any case
-- Reply    the state's summary, the ids of the other members that hold a lease, and for each
--          group of four '1' or '0': whether that mark was there

if #KEYS > 1 then redis.call('DEL', unpack(KEYS, 2)) end

local fields = {}
for i = 12, #ARGV, 4 do fields[#fields + 1] = 'm' .. ARGV[i] end
fetch(fields)

local found, marked, due = {}, {}, 0
for i = 12, #ARGV, 4 do
  local target, id, hold, linger = ARGV[i], ARGV[i + 1], tonumber(ARGV[i + 2]), tonumber(ARGV[i + 3])
  if not target:find(':', 1, true) then set('g' .. target, s.epoch .. newId()) end

  local field = fields[#found + 1]
  local marks, there = liveMarks(field, now, id ~= NONE and id or nil)
  found[#found + 1] = there and '1' or '0'
  if linger > 0 then
    -- All lingering shares one mark, which only ever gets later.
    local deadline, rest = now + linger, ''
    for at = 1, #marks, 14 do
      local mark, ends = struct.unpack('>c8I6', marks, at)
      if mark == NONE then deadline = math.max(deadline, ends) else rest = rest .. marks:sub(at, at + 13) end
    end
    marks = rest .. struct.pack('>c8I6', NONE, deadline)
  end
  if hold > 0 then marks = marks .. struct.pack('>c8I6', id, now + hold) end
  if hold > 0 or linger > 0 then
    marked[#marked + 1] = field
    due = math.max(due, now + hold, now + linger)
  end
  set(field, marks ~= '' and marks)
end

if #marked > 0 then
  -- Writes sweep more than they add, so the queue holds no more than the longest mark's time of them.
  sweepMarks(2 * #marked)
  set('queued', s.queued + 1)
  set('q' .. s.queued, struct.pack('>I6', due) .. cmsgpack.pack(marked))
end

append(ARGV[11], ARGV[9], tonumber(ARGV[10]))

local readers = {}
if ARGV[11] == node and s.roster ~= node then
  local members = {}
  for at = 1, #s.roster, 8 do members[#members + 1] = 'n' .. s.roster:sub(at, at + 7) end
  fetch(members)
  for _, member in ipairs(members) do
    if member ~= own and get(member) + 0 >= now then readers[#readers + 1] = member:sub(2) end
  end
end
return {finish(), table.concat(readers), table.concat(found)}
