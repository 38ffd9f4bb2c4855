package dev.freshet.soak.node;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.ProxySelector;
import java.net.SocketAddress;
import java.net.URI;
import java.util.List;

/**
 * Sends all of this JVM's connections, bar the database's, through a SOCKS gateway. A proxy named
 * in the URI would not do, since Sentinel and Cluster hand out the servers' own addresses.
 */
final class Route extends ProxySelector {
  private final Proxy gateway;
  private final int databasePort;

  Route(int gatewayPort, int databasePort) {
    this.gateway =
        new Proxy(
            Proxy.Type.SOCKS, new InetSocketAddress(InetAddress.getLoopbackAddress(), gatewayPort));
    this.databasePort = databasePort;
  }

  @Override
  public List<Proxy> select(URI target) {
    return List.of(target.getPort() == databasePort ? Proxy.NO_PROXY : gateway);
  }

  @Override
  public void connectFailed(URI target, SocketAddress proxy, IOException cause) {
    // The caller gets the exception, and there is no other way to try.
  }
}
