package dev.freshet.internal.read;

/** Those who wait for a load. */
interface Audience<K, V> {
  /** Whether it is worth copying a value that is not going to be stored. */
  boolean wants(Request<K, V> request);

  /** Announces a result. Only the first for each request counts. */
  void land(Request<K, V> request, Flight.Result<V> result);

  static <K, V> Audience<K, V> nobody() {
    return new Audience<>() {
      @Override
      public boolean wants(Request<K, V> request) {
        return false;
      }

      @Override
      public void land(Request<K, V> request, Flight.Result<V> result) {}
    };
  }
}
