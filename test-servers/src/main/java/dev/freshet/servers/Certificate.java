package dev.freshet.servers;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;

/** A new self-signed certificate that names {@code localhost}, and no IP address. */
public final class Certificate implements AutoCloseable {
  private static final String PASSWORD = "throwaway";
  private static final String ALIAS = "server";

  private final Workspace workspace;
  private final String pem;
  private final SSLContext trusting;
  private final SSLContext presenting;

  private Certificate(Workspace workspace) throws IOException {
    this.workspace = workspace;
    Path file = workspace.directory().resolve("keys.p12");
    String options =
        "-genkeypair -keyalg EC -dname CN=test -ext san=dns:localhost -startdate -1d -validity 9";
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "keytool").toString());
    command.addAll(List.of(options.split(" ")));
    command.addAll(List.of("-alias", ALIAS, "-storepass", PASSWORD, "-keystore", file.toString()));
    workspace.run(command);
    try {
      char[] password = PASSWORD.toCharArray();
      KeyStore keys = KeyStore.getInstance(file.toFile(), password);
      String both =
          pem("CERTIFICATE", keys.getCertificate(ALIAS).getEncoded())
              + pem("PRIVATE KEY", keys.getKey(ALIAS, password).getEncoded());
      pem = Files.writeString(workspace.directory().resolve("keys.pem"), both).toString();

      TrustManagerFactory trust = TrustManagerFactory.getInstance("PKIX");
      trust.init(keys);
      KeyManagerFactory identity = KeyManagerFactory.getInstance("PKIX");
      identity.init(keys, password);
      trusting = SSLContext.getInstance("TLS");
      trusting.init(null, trust.getTrustManagers(), null);
      presenting = SSLContext.getInstance("TLS");
      presenting.init(identity.getKeyManagers(), trust.getTrustManagers(), null);
    } catch (GeneralSecurityException e) {
      throw new IOException(e);
    }
  }

  public static Certificate create() {
    return Workspace.open("certificate", Signal.KILL, Certificate::new);
  }

  /** Has a running server serve TLS too, asking for no client certificate. Returns the port. */
  public int serveOn(RedisServer server) throws IOException {
    int port = Ports.free();
    server.command(
        "CONFIG", "SET", "tls-cert-file", pem, "tls-key-file", pem, "tls-ca-cert-file", pem);
    server.command("CONFIG", "SET", "tls-auth-clients", "no", "tls-port", Integer.toString(port));
    return port;
  }

  /** For a client that trusts this certificate. */
  public SSLContext trusting() {
    return trusting;
  }

  /** For a client that trusts this certificate, and presents it as its own. */
  public SSLContext presenting() {
    return presenting;
  }

  @Override
  public void close() {
    workspace.close();
  }

  private static String pem(String label, byte[] der) {
    String body = Base64.getMimeEncoder().encodeToString(der);
    return "-----BEGIN " + label + "-----\n" + body + "\n-----END " + label + "-----\n";
  }
}
