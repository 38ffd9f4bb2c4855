package dev.freshet.system;

import dev.freshet.servers.FaultyProxy;
import dev.freshet.servers.RedisServer;

/** The ways in which a node behind a proxy can lose Redis. */
enum Outage {
  DEAD,
  HUNG,
  UNREACHABLE;

  void begin(RedisServer redis, FaultyProxy proxy) {
    switch (this) {
      case DEAD -> redis.kill();
      case HUNG -> redis.pause();
      case UNREACHABLE -> proxy.drop();
    }
  }

  void end(RedisServer redis, FaultyProxy proxy) {
    switch (this) {
      case DEAD -> redis.restart();
      case HUNG -> redis.resume();
      case UNREACHABLE -> proxy.heal();
    }
  }
}
