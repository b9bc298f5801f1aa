-- A queue for each host, its lease, and its slots. roster.lua follows, and runs the operation asked for.
-- The caller sends one JSON object, and gets one.

local call, asked = redis.call, cjson.decode(ARGV[1])
local me = asked.worker
local clock = call('TIME')
local now = clock[1] + clock[2] / 1e6
local operations = {}

local function key(...) return 'watcher:' .. table.concat({...}, ':') end
local FLEET, OWNERS = key('fleet'), key('owners')
local URGENT = 1e9 -- more than any priority

local function fleet(field) return call('HGET', FLEET, field) end

local function first(set)
  local found = call('ZRANGE', set, 0, 0, 'WITHSCORES')
  return found[1], tonumber(found[2])
end

local function paused_until(host) return tonumber(call('GET', key('pause', host)) or 0) end

-- Nothing shortens a pause, so a worker that wakes late cannot end a newer rest.
local function pause(host, seconds)
  if seconds > 0 and now + seconds > paused_until(host) then
    call('SET', key('pause', host), now + seconds, 'PX', math.ceil(seconds * 1000) + 1)
  end
end

-- Put a host among its owner's waiting hosts, at the moment when it can give a ticket.
local function list(host)
  local owner = call('HGET', OWNERS, host)
  if not owner then return end
  local ready, leased = key('ready', owner), call('HEXISTS', key('leases'), host) == 1
  local best, rank = first(key('queue', host))
  if leased or not best then
    call('ZREM', ready, host)
    if not leased then call('HDEL', OWNERS, host) end
    return
  end
  local moment = paused_until(host)
  if moment <= now or (moment - now > asked.longest_wait and rank < -URGENT / 2) then
    moment = math.min(now, tonumber(call('ZSCORE', ready, host) or now))
  end
  call('ZADD', ready, moment, host)
end

local function assign(host, owner)
  local before = call('HGET', OWNERS, host)
  if before ~= owner then
    if before then call('ZREM', key('ready', before), host) end
    call('HSET', OWNERS, host, owner)
  end
  list(host)
end

local function merge(queued, pushed)
  local newer = pushed.revision > queued.revision or (pushed.revision == queued.revision and pushed.confirming)
  local merged = newer and pushed or queued
  merged.priority = math.max(queued.priority, pushed.priority)
  merged.urgent = queued.urgent or pushed.urgent
  merged.place = queued.place
  return merged
end

local function enqueue(ticket)
  local tickets = key('tickets', ticket.host)
  local queued = call('HGET', tickets, ticket.key)
  if queued then
    ticket = merge(cjson.decode(queued), ticket)
  else
    -- Redis orders equal scores by their members, so these start with the number of their arrival.
    ticket.place = string.format('%015d:%d', call('HINCRBY', FLEET, 'arrivals', 1), ticket.key)
    call('HINCRBY', FLEET, 'queued', 1)
  end
  call('HSET', tickets, ticket.key, cjson.encode(ticket))
  call('ZADD', key('queue', ticket.host), -ticket.priority - (ticket.urgent and URGENT or 0), ticket.place)
end

local function clear_queues()
  local owners = call('HGETALL', OWNERS)
  for at = 1, #owners, 2 do
    call('UNLINK', key('queue', owners[at]), key('tickets', owners[at]), key('ready', owners[at + 1]))
  end
  call('UNLINK', OWNERS)
  call('HSET', FLEET, 'queued', 0)
end

-- `kind` is leases or slots. Each is noted under the host, and under the worker with what its loss needs.
local function hold(kind, host, note)
  if call('HSETNX', key(kind), host, me) == 0 then return false end
  call('HSET', key(kind, me), host, note)
  return true
end

local function let_go(kind, worker, host)
  if call('HDEL', key(kind, worker), host) == 1 then call('HDEL', key(kind), host) end
end

-- The ticket of a lost lease is queued again. A lost slot's request may have ended only now.
local function recover(kind, worker, still_held)
  local held = call('HGETALL', key(kind, worker))
  for at = 1, #held, 2 do
    local host, note = held[at], held[at + 1]
    if not still_held[host] then
      let_go(kind, worker, host)
      if kind == 'leases' then
        enqueue(cjson.decode(note))
        call('HSETNX', OWNERS, host, worker)
      else
        pause(host, tonumber(note))
      end
      list(host)
    end
  end
end

local function quiet_for() return math.max(0, tonumber(fleet('quiet') or 0) - now) end

-- Owners that were worked out from an earlier roster are refused, since a worker may have passed them by.
function operations.assign()
  if asked.roster ~= fleet('roster') then return {stale = true} end
  for _, ticket in ipairs(asked.tickets) do enqueue(ticket) end
  for _, pair in ipairs(asked.owners) do assign(pair[1], pair[2]) end
  return {}
end

function operations.pop()
  local host, moment = first(key('ready', me))
  if not host or moment > now or quiet_for() > 0 then return {} end
  local place = first(key('queue', host))
  local number = place and string.match(place, ':(.*)')
  local ticket = number and call('HGET', key('tickets', host), number)
  local leased = ticket and hold('leases', host, ticket)
  -- A place without a ticket means that someone has deleted keys by hand.
  if place and (leased or not ticket) then
    call('ZREM', key('queue', host), place)
    call('HDEL', key('tickets', host), number)
    call('HINCRBY', FLEET, 'queued', -1)
  end
  call('ZREM', key('ready', me), host)
  list(host)
  return {ticket = leased and ticket}
end

function operations.done()
  let_go('leases', me, asked.host)
  list(asked.host)
  return {}
end

function operations.take_slot()
  local wait = math.max(quiet_for(), asked.unpaced and 0 or paused_until(asked.host) - now)
  return {slot = wait == 0 and hold('slots', asked.host, asked.pause), slot_in = wait}
end

function operations.free_slot()
  let_go('slots', me, asked.host)
  pause(asked.host, asked.pause)
  list(asked.host)
  return {}
end
