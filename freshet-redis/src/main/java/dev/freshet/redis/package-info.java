/**
 * The store on Redis and Valkey. Having this module on the class path is enough for {@code
 * Freshet.connect("redis://...")}; {@link dev.freshet.redis.RedisStore#builder} is for what a URI
 * cannot say.
 *
 * <p>A step travels one way. {@code Steps} turns it into requests, a {@code Topology} picks each
 * one's server, that server's {@code Pipeline} combines them with other threads' requests into a
 * {@code Batch}, and a {@code Connection} carries the batch and checks the server's {@code
 * ServerState}.
 */
@NullMarked
package dev.freshet.redis;

import org.jspecify.annotations.NullMarked;
