
-- The live workers. One heartbeat renews all that a worker holds, and drops the workers that have lapsed.

local WORKERS, ALIVE = key('workers'), key('alive')

local function drop(worker)
  recover('leases', worker, {})
  recover('slots', worker, {})
  call('HDEL', WORKERS, worker)
  call('ZREM', ALIVE, worker)
  call('HINCRBY', FLEET, 'roster', 1)
  if fleet('leader') == worker then call('HDEL', FLEET, 'leader') end
end

local function listed(worker)
  local entry = worker and call('HGET', WORKERS, worker)
  return entry and cjson.decode(entry)
end

-- An empty Redis may have forgotten requests that are still in flight. A worker that knew another epoch
-- proves that it has, and everyone waits for a lease. A newcomer waits for such a worker's next beat.
local function mind_losses()
  if not fleet('epoch') then
    call('HSET', FLEET, 'epoch', asked.token .. now, 'born', now, 'quiet', now + 1.5 * asked.beat)
  end
  if not asked.epoch then return end
  if asked.epoch ~= fleet('epoch') then call('HSET', FLEET, 'quiet', fleet('born') + asked.lease) end
  -- When nobody has been heard, it was Redis that was away, or its clock that jumped.
  if now - tonumber(fleet('heard') or now) > asked.lease / 2 then
    for _, worker in ipairs(call('ZRANGE', ALIVE, 0, -1)) do call('ZADD', ALIVE, now + asked.lease, worker) end
  end
end

local function join()
  local same_database = fleet('database') == asked.database
  if call('HLEN', WORKERS) == 0 then
    -- A single run checks the pages that it has chosen, and not what others have left.
    if not same_database or not asked.entry.forever then clear_queues() end
    call('HSET', FLEET, 'database', asked.database, 'since', now)
  elseif not same_database then
    return false
  end
  call('HINCRBY', FLEET, 'roster', 1)
  return true
end

function operations.beat()
  mind_losses()
  call('HSET', FLEET, 'heard', now)
  for _, worker in ipairs(call('ZRANGEBYSCORE', ALIVE, '-inf', now)) do drop(worker) end
  local entry = listed(me)
  if entry and entry.token ~= asked.token then
    -- A process that starts in another's place holds its file lock, so the other is dead.
    if asked.epoch or entry.place ~= asked.entry.place then return {refused = 'id'} end
    drop(me)
    entry = nil
  end
  if not entry and not join() then return {refused = 'database'} end
  call('HSET', WORKERS, me, cjson.encode(asked.entry))
  call('ZADD', ALIVE, now + asked.lease, me)
  local leader = listed(fleet('leader'))
  if asked.entry.forever and (not leader or (asked.entry.sends and not leader.sends)) then
    call('HSET', FLEET, 'leader', me)
  end

  -- The worker's word counts: an answer may have been lost, or Redis's last second before a restart.
  local leases = entry and asked.leases or {}
  for kind, held in pairs({leases = leases, slots = asked.slots}) do
    recover(kind, me, held)
    for host, note in pairs(held) do
      if hold(kind, host, note) then list(host) end
    end
  end
  local reply = {epoch = fleet('epoch'), roster = fleet('roster'), leader = fleet('leader')}
  reply.since, reply.leases = tonumber(fleet('since') or now), call('HKEYS', key('leases', me))
  if reply.epoch ~= asked.epoch or reply.roster ~= asked.roster then
    reply.workers = call('HGETALL', WORKERS)
  end
  return reply
end

function operations.leave()
  drop(me)
  local last = call('HLEN', WORKERS) == 0
  if last and not asked.forever then clear_queues() end
  return {last = last}
end

local entry = asked.operation ~= 'beat' and listed(me)
local allowed = asked.operation == 'beat' or (entry and entry.token == asked.token)
local reply = allowed and operations[asked.operation]() or {lapsed = true}
local _, moment = first(key('ready', me))
reply.now, reply.queued = now, math.max(0, tonumber(fleet('queued') or 0))
reply.ticket_in = moment and math.max(moment - now, quiet_for()) or false
return cjson.encode(reply)
