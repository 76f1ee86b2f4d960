-- Consumers. Each is a consumer group, which counts deliveries, and a sorted set of the times when its unsettled
-- events come again. A queue is 'log', or 'redriven' for the stream of one consumer's redriven dead letters.
local function streamOf(queue, name) return queue == 'log' and log or prefix .. 'redriven:' .. name end

local function dueOf(queue, name) return prefix .. 'due:' .. queue .. ':' .. name end

local function deliveries(stream, name, id)
  local pending = redis.pcall('XPENDING', stream, name, id, id, 1)[1]
  return pending and pending[4] or 0
end

function op.declare(name, from)
  open()
  local made = redis.pcall('XGROUP', 'CREATE', log, name, text(from - 1) .. '-18446744073709551615')
  if not made.err then return call('UNLINK', dueOf('log', name)) end
  return string.find(made.err, 'BUSYGROUP') and 0 or made
end

function op.delete(name)
  open()
  call('UNLINK', dueOf('log', name))
  return call('XGROUP', 'DESTROY', log, name)
end

-- Gives the epoch, and the offsets expired and settled, and the lag; or nothing if there is no such group.
function op.progress(name)
  local epoch, first, last = unpack(op.bounds())
  for _, group in ipairs(call('XINFO', 'GROUPS', log)) do
    if group[2] == name then
      local delivered, pending = offsetOf(group[8]), call('XPENDING', log, name)
      local settled = pending[1] > 0 and offsetOf(pending[2]) - 1 or delivered
      return {epoch, first - 1, settled, pending[1] + last - math.max(first - 1, delivered)}
    end
  end
  return {}
end

function op.ack(queue, name, id)
  local stream = streamOf(queue, name)
  need('XACK', stream, name, id)
  if queue ~= 'log' then call('XDEL', stream, id) end
  call('ZREM', dueOf(queue, name), id)
  return call('XACK', stream, name, id)
end

-- Does nothing once the event has gone to another reader.
function op.postpone(queue, name, id, attempt, delay)
  if deliveries(streamOf(queue, name), name, id) ~= tonumber(attempt) then return 0 end
  return call('ZADD', dueOf(queue, name), text(now() + delay), id)
end

-- Gives the epoch, the last offset, the milliseconds until an event is due (or -1), and then for each delivery its
-- attempt and its entry. Overdue events come first. It stops after about 4 MiB.
function op.fetch(queue, name, room, maxPending, ackWait)
  local stream, due, time = streamOf(queue, name), dueOf(queue, name), now()
  local epoch, last = open()
  local answer, bytes, deadline = {epoch, last, -1}, 4194304, text(time + ackWait)
  if call('EXISTS', stream) == 0 then return answer end
  call('XPENDING', stream, name, '-', '-', 1) -- Fails if the group is gone.
  need('ZADD', due, '0', '')
  room = tonumber(room)
  local function deliver(entry, attempt)
    answer[#answer + 1] = attempt
    answer[#answer + 1] = entry
    room, bytes = room - 1, bytes - #entry[2][2]
    call('ZADD', due, deadline, entry[1])
  end
  for _, id in ipairs(call('ZRANGE', due, '-inf', text(time), 'BYSCORE', 'LIMIT', 0, room)) do
    if bytes <= 0 then break end
    local entry = call('XRANGE', stream, id, id)[1]
    if entry then
      call('XCLAIM', stream, name, 'wadi', 0, id)
      deliver(entry, deliveries(stream, name, id))
    else
      op.ack(queue, name, id)
    end
  end
  while bytes > 0 do
    local count = math.min(room, maxPending - call('ZCARD', due), 32)
    local fresh = count > 0 and call('XREADGROUP', 'GROUP', name, 'wadi', 'COUNT', count, 'STREAMS', stream, '>')
    if not fresh then break end
    for _, entry in ipairs(fresh[1][2]) do deliver(entry, 1) end
  end
  local soonest = call('ZRANGE', due, 0, 0, 'WITHSCORES')[2]
  if soonest then answer[3] = math.max(0, soonest - time) end
  return answer
end
