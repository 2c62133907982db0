package org.vatchain.app.net;

import com.google.common.base.Strings;
import com.google.common.collect.ImmutableListMultimap;
import com.google.protobuf.ByteString;
import java.util.Optional;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.util.UrlEncoded;
import org.vatchain.cdp.BadInput;
import org.vatchain.cdp.text.Text;

/** An HTTP request that has arrived whole. */
public final class RestRequest {
  private final Request head;
  private final ByteString body;

  RestRequest(Request head, ByteString body) {
    this.head = head;
    this.body = body;
  }

  public String verb() {
    return head.getMethod();
  }

  public String path() {
    return Strings.nullToEmpty(head.getHttpURI().getDecodedPath());
  }

  public Optional<String> header(String name) {
    return Optional.ofNullable(head.getHeaders().get(name));
  }

  /** Those after the question mark, decoded. */
  public ImmutableListMultimap<String, String> parameters() {
    String query = Strings.nullToEmpty(head.getHttpURI().getQuery());
    ImmutableListMultimap.Builder<String, String> parameters = ImmutableListMultimap.builder();
    try {
      UrlEncoded.decodeUtf8To(query, 0, query.length(), parameters::put);
    } catch (IllegalArgumentException e) {
      throw new BadInput("the URL has a % that escapes no UTF-8: " + Text.quote(query), e);
    }
    return parameters.build();
  }

  public ByteString body() {
    return body;
  }
}
