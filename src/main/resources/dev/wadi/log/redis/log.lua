-- The log. A stream id is OFFSET-MILLISECONDS, so that one id gives both the place and the age of an event.
-- An entry is one pair, since Redis and its client spend as much on a string as on an event's bytes. The field is
-- the subject, a space, and how far back that subject's event before lies; the value is the event. A second pair holds the
-- headers, if there are any.
-- Each call runs one function of 'op', named by ARGV[1], and Redis runs nothing else meanwhile.
local log = KEYS[1]
local prefix = string.sub(log, 1, -4)
local head, lasts = prefix .. 'head', prefix .. 'lasts'
-- Identities and the ids that they were stored under, in two generations of at least one duplicate window each.
local seen, seenBefore = prefix .. 'seen', prefix .. 'seen-before'
-- About every 32 KiB of the log, an offset as the score and the bytes of all events up to it as the member.
local marks, MARK_BYTES = prefix .. 'marks', 32768
local call = redis.call
local op = {}

-- Lua would print a large number with an exponent.
local function text(number) return string.format('%d', number) end

local function offsetOf(id) return tonumber(string.match(id, '^%d+')) end

-- Redis takes nothing back. So before a function's first write, this makes sure that the user may make a later one.
local function need(command, ...)
  if not redis.acl_check_cmd(command, ...) then error(redis.error_reply('NOPERM the user may not run ' .. command)) end
end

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
    call('UNLINK', lasts, marks, seen, seenBefore)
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
local function storedSince(time, stride)
  local found, args = {}, ARGV
  for start = 6, #args, 1000 * stride do
    local identities, count = {}, 0
    for i = start, math.min(#args, start + 999 * stride), stride do
      count = count + 1
      identities[count] = args[i]
    end
    for _, generation in ipairs({seenBefore, seen}) do
      local ids = call('EXISTS', generation) == 1 and call('HMGET', generation, unpack(identities)) or {}
      for i = 1, #ids do
        if ids[i] and timeOf(ids[i]) >= time then found[identities[i]] = offsetOf(ids[i]) end
      end
    end
  end
  return found
end

-- After the four arguments come three for each event: identity, subject and JSON; with a stride of 4, also headers.
-- No identity comes twice. Gives the epoch, the last offset before, and the index and offset of each duplicate; or ''
-- and the offset that fails the condition.
function op.append(window, scope, expected, stride)
  need('HSET', head, '', '')
  need('ZADD', lasts, '0', '')
  stride = tonumber(stride)
  local epoch, last = open()
  local time = now()
  local stored = storedSince(time - window, stride)
  if scope ~= '' and not stored[ARGV[6]] then
    local current = last
    if scope ~= 'stream' then
      current = lastOf(scope == 'subject' and ARGV[7] or anyType(ARGV[7]))
      if current < firstOffset(last) then current = 0 end
    end
    if text(current) ~= expected then return {'', current} end
  end
  local answer, latest, fresh, idFormat = {epoch, last}, {}, {}, '%d-' .. text(time)
  local total, noted = tonumber(call('HGET', head, 'total')) or 0, 0
  local args, format, try = ARGV, string.format, redis.pcall
  local field, fieldSubject, fieldDistance
  for i = 6, #args, stride do
    local identity, subject, json = args[i], args[i + 1], args[i + 2]
    if stored[identity] then
      table.insert(answer, (i - 6) / stride)
      table.insert(answer, stored[identity])
    else
      local id, distance = format(idFormat, last + 1), last + 1 - (latest[subject] or lastOf(subject))
      if subject ~= fieldSubject or distance ~= fieldDistance then
        field, fieldSubject, fieldDistance = subject .. format(' %d', distance), subject, distance
      end
      local added = (stride == 3 or args[i + 3] == '') and try('XADD', log, id, field, json)
        or try('XADD', log, id, field, json, 'headers', args[i + 3])
      if added ~= id then
        -- Redis takes nothing back, so what came before the error is still to be noted.
        answer = added
        break
      end
      last, total = last + 1, total + #json
      if total % MARK_BYTES < #json then call('ZADD', marks, text(last), text(total)) end
      latest[subject] = last
      fresh[noted + 1], fresh[noted + 2], noted = identity, id, noted + 2
    end
  end
  for start = 1, #fresh, 2000 do call('HSET', seen, unpack(fresh, start, math.min(#fresh, start + 1999))) end
  for subject, offset in pairs(latest) do
    call('ZADD', lasts, 'GT', text(offset), subject, text(offset), anyType(subject))
  end
  if #fresh > 0 then call('HSET', head, 'last', text(last), 'total', text(total)) end
  return answer
end

-- Gives the bounds, and how far a reader can go from an offset within so many entries and about so many bytes. It then
-- asks for the entries itself, as passing them through Lua costs three times as much.
function op.reach(from, to, entries, bytes)
  local answer = op.bounds()
  from = math.max(tonumber(from), answer[2])
  answer[4] = math.min(tonumber(to), answer[3], from + entries - 1)
  local ahead = call('ZRANGE', marks, text(from), text(answer[4]), 'BYSCORE', 'WITHSCORES')
  for i = 3, #ahead, 2 do
    if math.abs(ahead[i] - ahead[1]) > tonumber(bytes) then
      answer[4] = ahead[i + 1] - 1
      break
    end
  end
  return answer
end

function op.previous(offset)
  local entry = call('XRANGE', log, offset, offset)[1]
  local previous = offset - (string.match(entry and entry[2][1] or '', ' (%d+)') or offset)
  return previous >= firstOffset(0) and previous or 0
end

-- Removes events older than the age, at most 100,000 a call, and identities that have left the window.
function op.trim(age, window)
  local _, last = open()
  if now() - (call('HGET', head, 'turned') or 0) >= tonumber(window) then
    call('HSET', head, 'turned', text(now())) -- First, so that a failure cannot turn them twice.
    call('UNLINK', seenBefore)
    if call('EXISTS', seen) == 1 then call('RENAME', seen, seenBefore) end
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
  call('ZREMRANGEBYSCORE', marks, '-inf', text(low - 1))
  return call('XTRIM', log, 'MINID', text(low))
end
