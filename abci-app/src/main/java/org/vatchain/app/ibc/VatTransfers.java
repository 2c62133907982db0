package org.vatchain.app.ibc;

import com.fasterxml.jackson.databind.JsonNode;
import java.math.BigInteger;
import java.util.List;
import org.vatchain.cdp.BadInput;
import org.vatchain.cdp.Bytes;
import org.vatchain.cdp.text.Json;
import org.vatchain.cosmos.coins.Coins;
import org.vatchain.cosmos.crypto.Address;
import org.vatchain.cosmos.module.Fields;
import org.vatchain.cosmos.sdk.ErrorCode;
import org.vatchain.cosmos.sdk.SdkError;
import org.vatchain.cosmos.store.State;
import org.vatchain.cosmos.store.StateView;
import org.vatchain.cosmos.store.StoreMap;
import org.vatchain.cosmos.tx.Context;
import org.vatchain.kernel.api.Action;
import org.vatchain.kernel.api.Report;
import org.vatchain.modules.bank.Bank;
import org.vatchain.modules.ibc.ChannelId;
import org.vatchain.modules.ibc.IbcHeight;
import org.vatchain.modules.ibc.PacketTimeout;
import org.vatchain.modules.transfer.TransferHooks;
import org.vatchain.modules.transfer.Transfers;
import org.vatchain.proto.ibc.channel.Packet;

/** {@code E(chain).transfer(to, coin, options)}, whose promise waits for the packet's fate. */
public record VatTransfers(Bank bank) {
  public static final String METHOD = "transfer";

  private static final long TIMEOUT_SECONDS_DEFAULT = 600;
  private static final long TIMEOUT_SECONDS_MAX = 30 * 24 * 60 * 60;

  /**
   * They pay no rent, and stay until someone relays their fate. The limit is for each channel, as a
   * stranger's chain can keep those of its own channel under way for good.
   */
  private static final long UNDER_WAY_MAX = 1000;

  /** The request that a packet's fate will answer. */
  record Promised(String vat, long request) {}

  /** By the packet's key. */
  private static final StoreMap<Promised> PROMISES =
      StoreMap.of(Transfers.STORE, "vat/promise/", Promised.class);

  /** By a channel and a vat's name. */
  private static final StoreMap<Long> UNDER_WAY =
      StoreMap.of(Transfers.STORE, "vat/count/", Long.class);

  /** Sends the coins of the vat that has this address. Only a rejection is answered at once. */
  public void start(Context context, Report.Request request, Address own) {
    try {
      context.attempt(
          part -> {
            Packet packet = send(part, request.argsJson(), own);
            Bytes route = routeOf(packet, request.vat());
            if (underWay(part.state(), route) >= UNDER_WAY_MAX) {
              throw ErrorCode.MEMPOOL_FULL.because("");
            }
            PROMISES.put(
                part.state(), keyOf(packet), new Promised(request.vat(), request.request()));
            count(part.state(), route, 1);
          });

    } catch (SdkError refusal) {
      context.post(TransferRejection.of(refusal.code()).answer(request.request()));
    }
  }

  /** Settles the promise of a packet, if a vat sent it. */
  static void end(Context context, Packet packet, TransferHooks.Fate fate) {
    Promised promised = PROMISES.find(context.state(), keyOf(packet)).orElse(null);
    if (promised == null) {
      return;
    }
    PROMISES.remove(context.state(), keyOf(packet));
    count(context.state(), routeOf(packet, promised.vat), -1);
    context.post(
        switch (fate) {
          case DELIVERED -> new Action.Answer(promised.request, true, "null");
          case REFUSED -> TransferRejection.TRANSFER_REFUSED.answer(promised.request);
          case TIMED_OUT -> TransferRejection.TRANSFER_TIMED_OUT.answer(promised.request);
        });
  }

  private Packet send(Context context, String argsJson, Address own) {
    JsonNode args = ErrorCode.INVALID_REQUEST.unlessValid("", () -> Json.parse("", argsJson));
    ForeignAddress to =
        ForeignAddress.parse(args.path(0).asText())
            .orElseThrow(() -> ErrorCode.INVALID_ADDRESS.because(""));
    JsonNode coin = args.path(1);
    String denom =
        ErrorCode.INVALID_COINS.unlessValid(
            "", () -> Coins.checkDenom(Fields.text(coin.path("denom"))));
    BigInteger amount = ErrorCode.INVALID_COINS.unlessValid("", () -> whole(coin.path("amount")));
    Options options = ErrorCode.INVALID_REQUEST.unlessValid("", () -> Options.read(args.path(2)));
    long deadlineMillis = context.block().timeMillis() + 1000 * options.timeoutSeconds;
    return new Transfers(bank)
        .send(
            context,
            to.channel(),
            new Transfers.Order(own, denom, amount, to.account(), options.memo),
            new PacketTimeout(IbcHeight.ZERO, deadlineMillis * 1_000_000));
  }

  private record Options(String memo, long timeoutSeconds) {
    static Options read(JsonNode given) {
      Fields fields =
          new Fields(
              given.isMissingNode() || given.isNull() ? Json.object() : given,
              List.of("memo", "timeoutSeconds"));
      BigInteger seconds =
          fields
              .optional("timeoutSeconds", VatTransfers::whole)
              .orElse(BigInteger.valueOf(TIMEOUT_SECONDS_DEFAULT));
      if (seconds.signum() == 0 || seconds.compareTo(BigInteger.valueOf(TIMEOUT_SECONDS_MAX)) > 0) {
        throw new BadInput("timeoutSeconds is out of range");
      }
      return new Options(fields.optional("memo", Fields::text).orElse(""), seconds.longValue());
    }
  }

  /** A number, or a bigint, which arrives as its digits. */
  private static BigInteger whole(JsonNode number) {
    return Coins.parseAmount(number.isIntegralNumber() ? number.asText() : Fields.text(number));
  }

  private static long underWay(StateView state, Bytes route) {
    return UNDER_WAY.find(state, route).orElse(0L);
  }

  private static void count(State state, Bytes route, int change) {
    long count = underWay(state, route) + change;
    if (count == 0) {
      UNDER_WAY.remove(state, route);
    } else {
      UNDER_WAY.put(state, route, count);
    }
  }

  private static Bytes routeOf(Packet packet, String vat) {
    return Bytes.of(packet.getSourceChannel() + "/" + vat);
  }

  private static Bytes keyOf(Packet packet) {
    return ChannelId.sourceOf(packet).key(packet.getSequence());
  }
}
