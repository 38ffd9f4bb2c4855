package dev.freshet.redis;

/**
 * What a server says of itself at the end of every batch.
 *
 * <p>Everything stored carries its epoch, and state of any other epoch counts as absent. Scripts
 * are told the epoch that the connection last saw, and their answers are used only if the server
 * still shows it afterwards. An epoch never returns, so it then held throughout. If it did not
 * hold, the script has at worst overwritten its keys with state that nobody accepts, which is an
 * eviction.
 *
 * @param replicationId its first 64 bits, which are new after every restart and promotion
 * @param configEpoch in a Cluster, rises when this node takes over slots
 * @param clusterEpoch in a Cluster, rises when any node does
 */
record ServerState(
    boolean isPrimary,
    boolean inCluster,
    boolean clusterIsDown,
    long replicationId,
    long configEpoch,
    long clusterEpoch,
    long nowMillis) {
  /** Stands for a Sentinel, which holds no data. */
  static final ServerState NONE = new ServerState(false, false, false, 0, 0, 0, 0);

  /**
   * The epoch of the slots that the server owns. The replication id alone would not do in a
   * Cluster: an entry could migrate away, be invalidated there, be revived by a failover there, and
   * migrate back.
   */
  long epoch() {
    return replicationId + configEpoch;
  }

  /** The epoch of a slot that is still arriving, and so has not yet raised the config epoch. */
  long importingEpoch() {
    return replicationId - 1 - clusterEpoch;
  }
}
