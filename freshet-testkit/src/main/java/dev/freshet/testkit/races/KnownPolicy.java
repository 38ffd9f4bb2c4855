package dev.freshet.testkit.races;

import java.util.function.UnaryOperator;

/**
 * The policies that {@code freshet races} compares. Unless said otherwise, the TTL is 5 minutes.
 */
public enum KnownPolicy {
  DELETE_BEFORE_COMMIT("delete-before", "Delete before commit", "Update, delete the key, commit."),
  DELETE_AFTER_COMMIT("delete-after", "Delete after commit", "Commit, then delete the key."),
  DELETE_AFTER_COMMIT_WITHOUT_TTL(
      "delete-no-ttl",
      "Delete after commit, no TTL",
      "Commit, then delete the key. Nothing expires."),
  SET_AFTER_COMMIT("set-after", "Set after commit", "Commit, then store the new row."),
  SET_BEFORE_COMMIT(
      "set-before", "Set before commit", "Update, store the new row while it is locked, commit."),
  DELAYED_DOUBLE_DELETE(
      "double-delete", "Delayed double delete", "Commit, delete, and delete again 500 ms later."),
  SET_IF_NEWER(
      "set-if-newer",
      "Set if the version is higher",
      "Writers and readers store a row only over a lower version."),
  VERSION_KEY(
      "version-key",
      "Version key",
      "Every key includes a cached counter, raised after each commit."),
  WRITE_BEHIND(
      "write-behind",
      "Write-behind",
      "Store the row and return; a job in the writer's process commits it 500 ms later."),
  LEASES("leases", "Leases alone", "Commit, then delete, which voids the lease that a fill needs."),
  FRESHET(
      "freshet",
      "Freshet",
      "Leases, a mark before the commit, tags, the outbox and the replica fence.");

  private final String id;
  private final String title;
  private final String description;

  KnownPolicy(String id, String title, String description) {
    this.id = id;
    this.title = title;
    this.description = description;
  }

  /** Its name on the command line. */
  public String id() {
    return id;
  }

  /** Its name in plain words. */
  public String title() {
    return title;
  }

  /** What it does. */
  public String description() {
    return description;
  }

  Subject subject(Stage stage) {
    return switch (this) {
      case DELETE_BEFORE_COMMIT -> new PolicySubject(stage, Policies.DeleteBeforeCommit::new);
      case DELETE_AFTER_COMMIT -> new PolicySubject(stage, Policies.DeleteAfterCommit::new);
      case DELETE_AFTER_COMMIT_WITHOUT_TTL ->
          new PolicySubject(stage, Policies.DeleteAfterCommitWithoutTtl::new);
      case SET_AFTER_COMMIT -> new PolicySubject(stage, Policies.SetAfterCommit::new);
      case SET_BEFORE_COMMIT -> new PolicySubject(stage, Policies.SetBeforeCommit::new);
      case DELAYED_DOUBLE_DELETE -> new PolicySubject(stage, Policies.DelayedDoubleDelete::new);
      case SET_IF_NEWER -> new PolicySubject(stage, Policies.SetIfNewer::new);
      case VERSION_KEY -> new PolicySubject(stage, Policies.VersionKey::new);
      case WRITE_BEHIND -> new PolicySubject(stage, Policies.WriteBehind::new);
      case LEASES -> new PolicySubject(stage, Policies.Leases::new);
      case FRESHET -> new FreshetSubject(stage, UnaryOperator.identity());
    };
  }
}
