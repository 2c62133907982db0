package org.vatchain.app.query;

import static java.util.Objects.requireNonNullElse;

import com.google.protobuf.ByteString;
import java.util.regex.Pattern;
import org.vatchain.cdp.Bytes;
import org.vatchain.cdp.text.Text;
import org.vatchain.cosmos.sdk.ErrorCode;
import org.vatchain.cosmos.store.StoreKey;
import org.vatchain.cosmos.store.StoreView;
import org.vatchain.proto.abci.RequestQuery;
import org.vatchain.proto.abci.ResponseQuery;

/** The ABCI query {@code /store/NAME/key}: the raw value of one key, with its proof if asked. */
final class StoreQuery {
  /** Above the longest key of any store. */
  private static final int KEY_BYTES_MAX = 4096;

  static final Pattern PATH = Pattern.compile("/?store/([^/]*)/key");

  private StoreQuery() {}

  static ResponseQuery.Builder answer(String name, RequestQuery request, StoreView state) {
    StoreKey store =
        state.stores().stream()
            .filter(each -> each.name().equals(name))
            .findFirst()
            .orElseThrow(
                () -> ErrorCode.UNKNOWN_REQUEST.because("no such store: " + Text.quote(name)));
    if (request.getData().isEmpty()) {
      throw ErrorCode.INVALID_REQUEST.because("the key must not be empty");
    } else if (request.getData().size() > KEY_BYTES_MAX) {
      throw ErrorCode.INVALID_REQUEST.because("the key is over " + KEY_BYTES_MAX + " bytes");
    }
    Bytes key = Bytes.wrap(request.getData().toByteArray());
    Bytes value = requireNonNullElse(state.get(store.qualify(key)), Bytes.EMPTY);
    ResponseQuery.Builder response =
        ResponseQuery.newBuilder()
            .setKey(request.getData())
            .setValue(ByteString.copyFrom(value.array()));
    return request.getProve() ? response.setProofOps(state.prove(store, key)) : response;
  }
}
