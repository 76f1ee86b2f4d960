-- Dead letters, by 'CONSUMER/ID'. Sorted sets keep their order, of all and of each consumer.
local letters, parcels = prefix .. 'letters', prefix .. 'parcels'

local function orderOf(name) return prefix .. 'order:' .. name end

function op.drop(name, id)
  local key = name .. '/' .. id
  call('ZREM', orderOf(''), key)
  call('ZREM', orderOf(name), key)
  call('HDEL', parcels, key)
  return call('HDEL', letters, key)
end

function op.bury(name, id, letter, parcel, most)
  if call('HLEN', letters) >= tonumber(most) then return 0 end
  need('ZADD', orderOf(name), '0', '')
  local key, number = name .. '/' .. id, call('INCR', prefix .. 'buried')
  call('HSET', letters, key, letter)
  call('HSET', parcels, key, parcel)
  call('ZADD', orderOf(''), number, key)
  call('ZADD', orderOf(name), number, key)
  return 1
end

-- Gives each letter and its number.
function op.list(name, after, limit)
  local page = call('ZRANGE', orderOf(name), '(' .. after, '+inf', 'BYSCORE', 'LIMIT', 0, limit, 'WITHSCORES')
  for i = 1, #page, 2 do page[i] = call('HGET', letters, page[i]) end
  return page
end

function op.redrive(name, id)
  local parcel, stream = call('HGET', parcels, name .. '/' .. id), streamOf('redriven', name)
  if not parcel then return 0 end
  if call('EXISTS', stream) == 0 then call('XGROUP', 'CREATE', stream, name, '0', 'MKSTREAM') end
  call('XADD', stream, '*', 'parcel', parcel)
  return op.drop(name, id)
end
