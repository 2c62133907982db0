package org.vatchain.modules.authz;

import com.google.protobuf.Message;
import java.util.Optional;

/**
 * The rules of one kind of authorization.
 *
 * @param <A> the authorization
 */
public interface Authorizer<A extends Message> {
  A prototype();

  /** The type of the messages that it is for. A malformed authorization is refused. */
  String messageUrl(A authorization);

  /** Refuses the message, or gives what is left of the authorization after it, if anything. */
  Optional<A> spend(A authorization, Message message);
}
