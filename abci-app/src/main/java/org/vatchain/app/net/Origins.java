package org.vatchain.app.net;

import com.google.common.base.Ascii;
import com.google.common.net.InetAddresses;
import java.net.InetSocketAddress;
import java.util.Optional;
import java.util.regex.Pattern;
import org.eclipse.jetty.http.HttpFields;
import org.eclipse.jetty.http.HttpHeader;
import org.eclipse.jetty.server.Request;

/** Which web pages may call a listener. A browser says where a request is from. */
public enum Origins {
  /** No page of another origin can read an answer. */
  OWN,
  /** Pages from this machine, and extensions such as wallets. Others are refused unheard. */
  LOCAL,
  ANY;

  private static final Pattern LOCAL_NAME = Pattern.compile("([a-z0-9-]+\\.)*localhost");
  private static final Pattern LOCAL_ORIGIN =
      Pattern.compile(
          "https?://("
              + LOCAL_NAME.pattern()
              + "|127(\\.[0-9]{1,3}){3}|\\[::1])(:[0-9]+)?"
              + "|(chrome|moz|safari-web)-extension://[A-Za-z0-9-]+");

  /** What {@code Access-Control-Allow-Origin} says to a request, if anything. */
  Optional<String> allowed(Request request) {
    return switch (this) {
      case OWN -> Optional.empty();
      case LOCAL -> origin(request).filter(LOCAL_ORIGIN.asMatchPredicate());
      case ANY -> Optional.of("*");
    };
  }

  /**
   * Whether it came over loopback under a name that anyone's DNS could have pointed there. A page
   * of that name is of the listener's own origin to a browser, so its GETs say nothing else of it.
   *
   * @param boundName the host that the listener was told to listen at
   */
  boolean refusesHost(Request request, String boundName) {
    if (this != LOCAL) {
      return false;
    }
    String host = Ascii.toLowerCase(Request.getServerName(request));
    return request.getConnectionMetaData().getLocalSocketAddress()
            instanceof InetSocketAddress local
        && local.getAddress().isLoopbackAddress()
        && !LOCAL_NAME.matcher(host).matches()
        && !InetAddresses.isUriInetAddress(host)
        && !Ascii.equalsIgnoreCase(host, boundName);
  }

  /** Withholding the answer would not do: a page can send a form, or open a WebSocket, unasked. */
  boolean refuses(Request request) {
    if (this != LOCAL || allowed(request).isPresent()) {
      return false;
    }
    HttpFields headers = request.getHeaders();
    return origin(request)
        .map(origin -> !isOwnPageReading(request, origin))
        .orElseGet(() -> headers.contains("Sec-Fetch-Site", "cross-site") && !isPlainLink(request));
  }

  /** As to the dashboard. With a query, it could be the RPC's form of a broadcast. */
  private static boolean isPlainLink(Request request) {
    return request.getHeaders().contains("Sec-Fetch-Dest", "document")
        && request.getHttpURI().getQuery() == null;
  }

  /** The dashboard, when it is reached by another name than localhost. */
  private static boolean isOwnPageReading(Request request, String origin) {
    return request.getMethod().equals("GET")
        && !request.getHeaders().contains(HttpHeader.UPGRADE)
        && origin.endsWith("://" + request.getHeaders().get(HttpHeader.HOST));
  }

  private static Optional<String> origin(Request request) {
    return Optional.ofNullable(request.getHeaders().get(HttpHeader.ORIGIN));
  }
}
