package dev.freshet.cdc;

import dev.freshet.Freshet;
import dev.freshet.servers.ChildJvm;
import java.io.IOException;
import java.util.List;

/** A follower of the product table in a JVM of its own. It prints each state that it enters. */
final class FollowerProcess {
  private FollowerProcess() {}

  static ChildJvm start(List<String> jvmOptions, String url, String store, String namespace) {
    ChildJvm child = ChildJvm.start(jvmOptions, FollowerProcess.class, url, store, namespace);
    awaitState(child, Follower.State.FOLLOWING);
    return child;
  }

  static void awaitState(ChildJvm child, Follower.State state) {
    String entered;
    do {
      entered = child.receive();
    } while (!entered.equals(state.name()));
  }

  public static void main(String[] arguments) throws IOException {
    try (Freshet freshet = Freshet.builder().store(arguments[1]).namespace(arguments[2]).build();
        Follower follower =
            Follower.of(arguments[0])
                .map(Mapping.from("product", "id").toKey("product"))
                .listener(stats -> System.out.println(stats.state()))
                .start(freshet)) {
      System.in.readAllBytes();
    }
  }
}
