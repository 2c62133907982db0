package org.vatchain.kernel.api;

import com.google.common.math.LongMath;
import com.google.common.primitives.Longs;
import java.util.OptionalLong;

/**
 * What a deployed vat, with the vats that it creates, has left to spend, in computrons. It belongs
 * to the vat's name, and so outlives the vat.
 *
 * @param credit negative once it is in debt
 * @param vatBytes its vats' state and code, and the messages that they have waiting
 * @param storageBytes what the host keeps under the name
 * @param rent the price of keeping a megabyte for a day
 * @param seconds the time up to which rent is paid
 * @param solventSeconds the last time at which it was not paused
 * @param lastAdded where it stood when it was last funded, or at its highest since
 */
public record BillingAccount(
    long credit,
    long vatBytes,
    long storageBytes,
    long rent,
    long seconds,
    long solventSeconds,
    long paidForWork,
    long paidForRent,
    Level lastAdded) {
  /** Rent is paid this far ahead, or a vat could fill the disks and then let itself be paused. */
  public static final long RESERVE_DAYS = 30;

  /** Far above any real credit, and far below an overflow. */
  public static final long CREDIT_MAX = 1L << 60;

  private static final long SECONDS_PER_DAY = 86_400;
  private static final long WARNING_DAYS = 7;
  private static final long WARNING_SHARE = 4;

  /** Less than this share of the funds is too little to tell a rate by. */
  private static final long TELLING_SHARE = 8;

  /** What there was to spend at some time. */
  public record Level(long spendable, long seconds) {}

  /** How near the end of its funds is. */
  public enum Standing {
    FUNDED,
    LOW,
    PAUSED
  }

  public static BillingAccount opened(long rent, long seconds) {
    return new BillingAccount(0, 0, 0, rent, seconds, seconds, 0, 0, new Level(0, seconds));
  }

  public long bytes() {
    return vatBytes + storageBytes;
  }

  public long rentPerDay() {
    return LongMath.saturatedMultiply(bytes(), rent) / 1_000_000;
  }

  public long reserve() {
    return RESERVE_DAYS * rentPerDay();
  }

  public long spendable() {
    return credit - reserve();
  }

  public boolean isPaused() {
    return spendable() <= 0;
  }

  public Standing standing() {
    if (isPaused()) {
      return Standing.PAUSED;
    }
    long warning = Math.max(WARNING_DAYS * rentPerDay(), lastAdded.spendable / WARNING_SHARE);
    return spendable() < warning ? Standing.LOW : Standing.FUNDED;
  }

  /** At the rate since {@link #lastAdded}, or that of its rent. Nothing if neither drains it. */
  public OptionalLong secondsLeft() {
    double drained = (double) lastAdded.spendable - spendable();
    double perSecond =
        Math.max(
            drained * TELLING_SHARE < lastAdded.spendable
                ? 0
                : drained / Math.max(1, seconds - lastAdded.seconds),
            (double) rentPerDay() / SECONDS_PER_DAY);
    if (isPaused()) {
      return OptionalLong.of(0);
    }
    return perSecond > 0 ? OptionalLong.of((long) (spendable() / perSecond)) : OptionalLong.empty();
  }

  /** Pays the rent up to a time, from which on the price is {@code newRent}. */
  public BillingAccount at(long now, long newRent) {
    if (now == seconds && newRent == rent) {
      return this;
    }
    long due = LongMath.saturatedMultiply(rentPerDay(), now - seconds) / SECONDS_PER_DAY;
    return new BillingAccount(
        bounded(credit - due),
        vatBytes,
        storageBytes,
        newRent,
        now,
        isPaused() ? solventSeconds : now,
        paidForWork,
        bounded(paidForRent + due),
        lastAdded);
  }

  public BillingAccount billed(long computrons) {
    return with(credit - computrons, vatBytes, storageBytes, paidForWork + computrons, lastAdded);
  }

  public BillingAccount funded(long computrons) {
    long sum = bounded(credit + computrons);
    return with(sum, vatBytes, storageBytes, paidForWork, new Level(sum - reserve(), seconds));
  }

  /** A call brings credit too, but a vat that loses by every call must still be warned. */
  public BillingAccount earned(long computrons) {
    BillingAccount funded = funded(computrons);
    return funded.spendable() > lastAdded.spendable
        ? funded
        : with(funded.credit, vatBytes, storageBytes, paidForWork, lastAdded);
  }

  /** Storage may be freed that was there before the account, so it never counts below nothing. */
  public BillingAccount grown(long moreVatBytes, long moreStorageBytes) {
    long storage = Math.max(0, storageBytes + moreStorageBytes);
    return with(credit, vatBytes + moreVatBytes, storage, paidForWork, lastAdded);
  }

  private BillingAccount with(long newCredit, long inVats, long inStorage, long work, Level added) {
    return new BillingAccount(
        bounded(newCredit),
        inVats,
        inStorage,
        rent,
        seconds,
        solventSeconds,
        bounded(work),
        paidForRent,
        added);
  }

  private static long bounded(long computrons) {
    return Longs.constrainToRange(computrons, -CREDIT_MAX, CREDIT_MAX);
  }
}
