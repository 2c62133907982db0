package org.vatchain.app.net;

import com.google.common.net.MediaType;
import java.util.Map;
import java.util.Optional;

/** What the REST listener serves for people and their monitors, beside the queries. */
public interface Pages {
  /** An answer to a GET. */
  @SuppressWarnings("ArrayRecordComponent") // Pages are sent, and never compared.
  record Page(int httpStatus, MediaType type, byte[] body) {}

  /** Renders a page, given the parameters in its URL. It may refuse them as bad input. */
  interface Renderer {
    Page render(Map<String, String> parameters);
  }

  Optional<Renderer> at(String path);
}
