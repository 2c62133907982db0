package org.vatchain.modules.authz;

import com.google.protobuf.Message;
import java.util.Optional;
import org.vatchain.cosmos.sdk.ErrorCode;
import org.vatchain.cosmos.sdk.SdkError;
import org.vatchain.proto.authz.GenericAuthorization;

/** Any number of messages of one type. */
final class GenericAuthorizer implements Authorizer<GenericAuthorization> {
  @Override
  public GenericAuthorization prototype() {
    return GenericAuthorization.getDefaultInstance();
  }

  @Override
  public String messageUrl(GenericAuthorization authorization) {
    if (authorization.getMsg().isEmpty()) {
      throw new SdkError(ErrorCode.UNDEFINED, "msg type cannot be empty");
    }
    return authorization.getMsg();
  }

  @Override
  public Optional<GenericAuthorization> spend(GenericAuthorization authorization, Message message) {
    return Optional.of(authorization);
  }
}
