-- The log. A stream id is OFFSET-MILLISECONDS, so that one id gives both the place and the age of an event.
-- Each call runs one function of 'op', named by ARGV[1], and Redis runs nothing else meanwhile.
local log = KEYS[1]
local prefix = string.sub(log, 1, -4)
local head, lasts = prefix .. 'head', prefix .. 'lasts'
-- Identities and the ids that they were stored under, in two generations of at least one duplicate window each.
local seen, seenBefore = prefix .. 'seen', prefix .. 'seen-before'
local call = redis.call
local op = {}

-- Lua would print a large number with an exponent.
local function text(number) return string.format('%d', number) end

local function offsetOf(id) return tonumber(string.match(id, '^%d+')) end

local function now()
  local time = call('TIME')
  return time[1] * 1000 + math.floor(time[2] / 1000)
end

-- Gives the epoch and the last offset. A stream that is gone is made anew, under a new epoch.
local function open()
  local known = call('HMGET', head, 'epoch', 'last')
  local exists = call('EXISTS', log) == 1
  if known[1] and exists then return known[1], tonumber(known[2]) end
  if not exists then
    call('XADD', log, 'MAXLEN', 0, '0-1', 'subject', '')
    call('UNLINK', lasts, seen, seenBefore)
  end
  local last = offsetOf(call('XINFO', 'STREAM', log)[8])
  local epoch = string.sub(redis.sha1hex(table.concat(call('TIME'), '.') .. log), 1, 12)
  call('HSET', head, 'epoch', epoch, 'last', text(last))
  return epoch, last
end

local function firstOffset(last)
  local oldest = call('XRANGE', log, '-', '+', 'COUNT', 1)[1]
  return oldest and offsetOf(oldest[1]) or last + 1
end

local function timeOf(id) return tonumber(string.match(id, '%d+$')) end

local function anyType(subject) return (string.gsub(subject, '[^.]+(%.[^.]+)$', '*%1')) end

local function lastOf(subject) return tonumber(call('ZSCORE', lasts, subject)) or 0 end

function op.bounds()
  local epoch, last = open()
  return {epoch, firstOffset(last), last}
end

-- The identities among the arguments that were stored since a time, with their offsets.
local function storedSince(time)
  local found = {}
  for start = 5, #ARGV, 4000 do
    local identities = {}
    for i = start, math.min(#ARGV, start + 3999), 4 do identities[#identities + 1] = ARGV[i] end
    for _, generation in ipairs({seenBefore, seen}) do
      local ids = call('HMGET', generation, unpack(identities))
      for i = 1, #identities do
        if ids[i] and timeOf(ids[i]) >= time then found[identities[i]] = offsetOf(ids[i]) end
      end
    end
  end
  return found
end

-- After the three arguments come four for each event: identity, subject, JSON and headers.
-- Gives the epoch and an offset for each, negative for a duplicate; or '' and the offset that fails the condition.
function op.append(window, scope, expected)
  local epoch, last = open()
  local time = now()
  local stored = storedSince(time - window)
  if scope ~= '' and not stored[ARGV[5]] then
    local current = last
    if scope ~= 'stream' then
      current = lastOf(scope == 'subject' and ARGV[6] or anyType(ARGV[6]))
      if current < firstOffset(last) then current = 0 end
    end
    if text(current) ~= expected then return {'', current} end
  end
  local answer, latest, fresh, idFormat = {epoch}, {}, {}, '%d-' .. text(time)
  for i = 5, #ARGV, 4 do
    local identity, subject = ARGV[i], ARGV[i + 1]
    if stored[identity] then
      answer[#answer + 1] = -stored[identity]
    else
      local id = string.format(idFormat, last + 1)
      local added = redis.pcall('XADD', log, id, 'subject', subject, 'event', ARGV[i + 2], 'headers', ARGV[i + 3],
        'previous', latest[subject] or text(lastOf(subject)))
      if type(added) == 'table' then
        -- Redis takes nothing back, so what came before the error is still to be noted.
        answer = added
        break
      end
      last = last + 1
      stored[identity], latest[subject], answer[#answer + 1] = last, id, last
      local n = #fresh
      fresh[n + 1], fresh[n + 2] = identity, id
    end
  end
  for start = 1, #fresh, 2000 do call('HSET', seen, unpack(fresh, start, math.min(#fresh, start + 1999))) end
  for subject, id in pairs(latest) do
    local offset = text(offsetOf(id))
    call('ZADD', lasts, 'GT', offset, subject, offset, anyType(subject))
  end
  if #fresh > 0 then call('HSET', head, 'last', text(last)) end
  return answer
end

-- Adds an entry to an answer as four values: id, subject, JSON and headers.
local function put(answer, entry)
  local n, fields = #answer, entry[2]
  answer[n + 1], answer[n + 2], answer[n + 3], answer[n + 4] = entry[1], fields[2], fields[4] or '', fields[6] or ''
  return #answer[n + 3]
end

-- Gives the bounds, the offset read through, and the entries whose subjects begin as asked.
-- It stops after 4,096 entries or 4 MiB, wanted or not, since the server waits meanwhile. Only a page's first event
-- may pass maxBytes.
function op.read(from, to, beginning, maxEvents, maxBytes, step)
  local answer = op.bounds()
  local through, goal = from - 1, math.min(tonumber(to), answer[3])
  local events, bytes, entries, work = tonumber(maxEvents), tonumber(maxBytes), 4096, 4194304
  answer[4] = through
  while through < goal and entries > 0 and work > 0 do
    local chunk = call('XRANGE', log, text(through + 1), text(goal), 'COUNT', '32')
    for i, entry in ipairs(chunk) do
      local size = #(entry[2][4] or '')
      if string.sub(entry[2][2], 1, #beginning) == beginning then
        if events == 0 or (size > bytes and (#answer > 4 or step ~= 'first')) then
          answer[4] = offsetOf(chunk[i][1]) - 1
          return answer
        end
        events, bytes = events - 1, bytes - put(answer, entry)
      end
      work = work - size
    end
    entries = entries - 32
    through = #chunk < 32 and goal or offsetOf(chunk[32][1])
  end
  answer[4] = through
  return answer
end

function op.previous(offset)
  local entry = call('XRANGE', log, offset, offset)[1]
  local previous = entry and offsetOf(entry[2][8] or '0') or 0
  return previous >= firstOffset(0) and previous or 0
end

-- Removes events older than the age, at most 100,000 a call, and identities that have left the window.
function op.trim(age, window)
  local _, last = open()
  if now() - (call('HGET', head, 'turned') or 0) >= tonumber(window) then
    call('UNLINK', seenBefore)
    if call('EXISTS', seen) == 1 then call('RENAME', seen, seenBefore) end
    call('HSET', head, 'turned', text(now()))
  end
  local first, cutoff = firstOffset(last), now() - age
  local function expired(offset)
    local entry = call('XRANGE', log, text(offset), '+', 'COUNT', 1)[1]
    return entry and timeOf(entry[1]) < cutoff
  end
  if not expired(first) then return 0 end
  local low, high = first + 1, math.min(last + 1, first + 100000)
  while low < high do
    local middle = math.floor((low + high) / 2)
    if expired(middle) then low = middle + 1 else high = middle end
  end
  call('ZREMRANGEBYSCORE', lasts, '-inf', text(low - 1))
  return call('XTRIM', log, 'MINID', text(low))
end
