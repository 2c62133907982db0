package org.vatchain.app.net;

import java.util.Map;
import java.util.Optional;

/** What a listener serves for people and their monitors, beside the queries. */
public interface Pages {
  /** Answers a GET, given the parameters in its URL. It may refuse them as bad input. */
  interface Renderer {
    RestReply render(Map<String, String> parameters);
  }

  Optional<Renderer> at(String path);

  /** The one page that is for anyone, such as a load balancer. */
  default Pages healthAlone() {
    return path -> path.equals("/health") ? at(path) : Optional.empty();
  }
}
