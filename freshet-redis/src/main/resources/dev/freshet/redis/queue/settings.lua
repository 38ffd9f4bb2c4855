-- KEYS: the queue's, which only lead to its server.
return redis.call('INFO', 'server', 'memory', 'persistence')
