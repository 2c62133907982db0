package org.vatchain.modules.ibc;

import com.google.common.base.Strings;
import org.vatchain.cosmos.sdk.ErrorCode;
import org.vatchain.cosmos.sdk.SdkError;

/** The errors of IBC's core, with ibc-go's codespaces, numbers and words. */
public enum IbcError {
  INVALID_CLIENT("client", 3, "light client is invalid"),
  CLIENT_NOT_FOUND("client", 4, "light client not found"),
  CONSENSUS_NOT_FOUND("client", 7, "consensus state not found"),
  INVALID_CONSENSUS("client", 8, "invalid consensus state"),
  INVALID_CLIENT_TYPE("client", 10, "invalid client type"),
  INVALID_HEADER("client", 12, "invalid client header"),
  INVALID_MISBEHAVIOUR("client", 13, "invalid light client misbehaviour"),
  INVALID_RECOVERY("client", 24, "invalid recovery client"),
  INVALID_UPGRADE("client", 25, "invalid client upgrade"),
  INVALID_SUBSTITUTE("client", 27, "invalid client state substitute"),
  CLIENT_NOT_ACTIVE("client", 29, "client state is not active"),
  DELAY_NOT_PASSED("07-tendermint", 10, "packet-specified delay period has not been reached"),
  INVALID_PROOF("commitment", 2, "invalid proof"),
  INVALID_ID("host", 2, "invalid identifier"),
  NO_SUCH_PORT("port", 5, "route not found"),
  CONNECTION_NOT_FOUND("connection", 3, "connection not found"),
  CONNECTION_STATE("connection", 6, "invalid connection state"),
  CONNECTION_COUNTERPARTY("connection", 7, "invalid counterparty connection"),
  CONNECTION_VERSION("connection", 9, "invalid connection version"),
  CHANNEL_NOT_FOUND("channel", 3, "channel not found"),
  INVALID_CHANNEL("channel", 4, "invalid channel"),
  CHANNEL_STATE("channel", 5, "invalid channel state"),
  CHANNEL_ORDERING("channel", 6, "invalid channel ordering"),
  INVALID_PACKET("channel", 13, "invalid packet"),
  INVALID_ACKNOWLEDGEMENT("channel", 16, "invalid acknowledgement"),
  PACKET_RECEIVED("channel", 19, "packet already received"),
  OUT_OF_ORDER("channel", 21, "packet sequence is out of order"),
  CHANNEL_VERSION("channel", 24, "invalid channel version"),
  TIMEOUT_NOT_REACHED("channel", 39, "timeout not reached"),
  TIMEOUT_ELAPSED("channel", 40, "timeout elapsed");

  private final String codespace;
  private final int number;
  private final String words;

  IbcError(String codespace, int number, String words) {
    this.codespace = codespace;
    this.number = number;
    this.words = words;
  }

  public ErrorCode code() {
    return new ErrorCode(codespace, number, words);
  }

  public SdkError because(String detail) {
    return code().because(detail);
  }

  /** Refuses with this error unless something holds. The detail has a {@code %s} for each value. */
  public void unless(boolean holds, String detail, Object... values) {
    if (!holds) {
      throw because(Strings.lenientFormat(detail, values));
    }
  }
}
