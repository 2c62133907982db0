package org.vatchain.modules.feegrant;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import com.google.protobuf.Any;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.Message;
import com.google.protobuf.Timestamp;
import com.google.protobuf.util.Durations;
import com.google.protobuf.util.Timestamps;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import org.vatchain.cdp.text.Text;
import org.vatchain.cosmos.coins.Coins;
import org.vatchain.cosmos.sdk.ErrorCode;
import org.vatchain.cosmos.tx.Transaction;
import org.vatchain.proto.base.Coin;
import org.vatchain.proto.feegrant.AllowedMsgAllowance;
import org.vatchain.proto.feegrant.BasicAllowance;
import org.vatchain.proto.feegrant.PeriodicAllowance;

/** The rules of the three kinds of allowance. */
sealed interface FeeTerms {
  ErrorCode LIMIT_EXCEEDED = error(2, "fee limit exceeded");
  ErrorCode EXPIRED = error(3, "fee allowance expired");
  ErrorCode INVALID_DURATION = error(4, "invalid duration");
  ErrorCode NO_ALLOWANCE = error(5, "no allowance");
  ErrorCode NO_MESSAGES = error(6, "allowed messages are empty");
  ErrorCode NOT_ALLOWED = error(7, "message not allowed");

  /** Refuses terms that are malformed. */
  void check();

  Optional<Timestamp> expiry();

  /** Refuses a fee, or gives the allowance that is left after it, if any. */
  Optional<? extends Message> spend(Coins fee, Transaction.Decoded tx, Timestamp now);

  static FeeTerms of(Any packed) {
    try {
      if (packed.is(PeriodicAllowance.class)) {
        return new Periodic(packed.unpack(PeriodicAllowance.class));
      } else if (packed.is(AllowedMsgAllowance.class)) {
        return new Filtered(packed.unpack(AllowedMsgAllowance.class));
      }
      return new Basic(packed.unpack(BasicAllowance.class));
    } catch (InvalidProtocolBufferException e) {
      throw NO_ALLOWANCE.because(Text.quote(packed.getTypeUrl()) + " is not an allowance");
    }
  }

  /** A total, and an end. Either may be absent. */
  record Basic(BasicAllowance terms) implements FeeTerms {
    @Override
    public void check() {
      coins("spend limit", terms.getSpendLimitList());
      if (terms.getExpiration().getSeconds() < 0) {
        throw INVALID_DURATION.because("expiration time cannot be negative");
      }
    }

    @Override
    public Optional<Timestamp> expiry() {
      return terms.hasExpiration() ? Optional.of(terms.getExpiration()) : Optional.empty();
    }

    @Override
    public Optional<BasicAllowance> spend(Coins fee, Transaction.Decoded tx, Timestamp now) {
      if (terms.getSpendLimitCount() == 0) {
        return Optional.of(terms);
      }
      List<Coin> left = less(limit(), fee, "absolute limit");
      return left.isEmpty()
          ? Optional.empty()
          : Optional.of(terms.toBuilder().clearSpendLimit().addAllSpendLimit(left).build());
    }

    private Coins limit() {
      return Coins.fromProto(terms.getSpendLimitList());
    }
  }

  /** Besides those, a limit for each period. What one leaves is not carried over. */
  record Periodic(PeriodicAllowance terms) implements FeeTerms {
    @Override
    public void check() {
      basic().check();
      Coins total = basic().limit();
      Coins each = coins("period spend limit", terms.getPeriodSpendLimitList());
      coins("period can spend", terms.getPeriodCanSpendList());
      if (each.isEmpty()) {
        throw ErrorCode.INVALID_COINS.because("spend limit must be positive");
      } else if (!total.isEmpty()
          && !total.amounts().keySet().containsAll(each.amounts().keySet())) {
        throw ErrorCode.INVALID_COINS.because(
            "period spend limit has different currency than basic spend limit");
      } else if (Durations.isNegative(terms.getPeriod())) {
        throw INVALID_DURATION.because("negative clock step");
      }
    }

    @Override
    public Optional<Timestamp> expiry() {
      return basic().expiry();
    }

    @Override
    public Optional<PeriodicAllowance> spend(Coins fee, Transaction.Decoded tx, Timestamp now) {
      PeriodicAllowance.Builder after = terms.toBuilder().clearPeriodCanSpend();
      Coins available = Coins.fromProto(terms.getPeriodCanSpendList());
      if (Timestamps.compare(now, terms.getPeriodReset()) >= 0) {
        Coins total = basic().limit();
        Coins each = Coins.fromProto(terms.getPeriodSpendLimitList());
        available = total.isEmpty() || total.covers(each) ? each : total;
        Timestamp next = Timestamps.add(terms.getPeriodReset(), terms.getPeriod());
        after.setPeriodReset(
            Timestamps.compare(now, next) > 0 ? Timestamps.add(now, terms.getPeriod()) : next);
      }
      after.addAllPeriodCanSpend(less(available, fee, "period limit"));
      return basic().spend(fee, tx, now).map(rest -> after.setBasic(rest).build());
    }

    private Basic basic() {
      return new Basic(terms.getBasic());
    }
  }

  /** Another allowance, only for transactions whose own messages have certain types. */
  record Filtered(AllowedMsgAllowance terms) implements FeeTerms {
    @Override
    public void check() {
      FeeTerms inner = of(terms.getAllowance());
      if (terms.getAllowedMessagesCount() == 0) {
        throw NO_MESSAGES.because("allowed messages shouldn't be empty");
      }
      inner.check();
    }

    @Override
    public Optional<Timestamp> expiry() {
      return of(terms.getAllowance()).expiry();
    }

    @Override
    public Optional<AllowedMsgAllowance> spend(Coins fee, Transaction.Decoded tx, Timestamp now) {
      Set<String> allowed = new TreeSet<>(terms.getAllowedMessagesList());
      if (!tx.messages().stream().allMatch(each -> allowed.contains(each.type().url()))) {
        throw NOT_ALLOWED.because("message does not exist in allowed messages");
      }
      return of(terms.getAllowance())
          .spend(fee, tx, now)
          .map(rest -> terms.toBuilder().setAllowance(Any.pack(rest, "/")).build());
    }
  }

  private static List<Coin> less(Coins limit, Coins fee, String which) {
    if (!limit.covers(fee)) {
      throw LIMIT_EXCEEDED.because(which);
    }
    return limit.minus(fee).toProto();
  }

  @CanIgnoreReturnValue
  private static Coins coins(String what, List<Coin> given) {
    return ErrorCode.INVALID_COINS.unlessValid(what, () -> Coins.fromProto(given));
  }

  private static ErrorCode error(int number, String words) {
    return new ErrorCode(FeegrantModule.NAME, number, words);
  }
}
