package org.vatchain.app.ibc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.vatchain.app.testing.TestChain.BOB;

import java.math.BigInteger;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.vatchain.app.agoric.Bridged;
import org.vatchain.app.genesis.Genesis;
import org.vatchain.app.testing.TestChain;
import org.vatchain.cdp.Bytes;
import org.vatchain.modules.bank.Bank;
import org.vatchain.modules.transfer.DenomTrace;
import org.vatchain.modules.transfer.Transfers;
import org.vatchain.proto.ibc.channel.ChannelEnd;

/** A voucher that came over a channel passes through Agoric's vbank, and then goes home. */
class VbankVoucherTest {
  private static final String VOUCHER = new DenomTrace("transfer/channel-0/uist").localDenom();

  @TempDir Path directory;

  @Test
  void aVoucherEntersVatsAndLeavesThemWithItsSupplyUnchanged() {
    Genesis genesis = Bridged.addTo(TestChain.GENESIS.withoutVats());
    try (Link link =
        new Link(directory, 0, clock -> Zone.start("near-1", directory, clock, genesis))) {
      Zone near = link.near.zone;
      link.open(Transfers.NAME, ChannelEnd.Order.ORDER_UNORDERED);
      TransfersTest.send(link.far, link.transfer(link.far, 100, "uist"));
      link.relayLast(link.far);

      near.run(Bridged.eval(Bridged.grab(BOB.address(), 60, VOUCHER)));
      near.rest();
      assertThat(near.balance(BOB.address(), VOUCHER)).isEqualTo(40);
      assertThat(near.read(Bank.SUPPLY, Bytes.of(VOUCHER))).contains(BigInteger.valueOf(100));
      near.run(Bridged.eval(Bridged.give(TestChain.ALICE.address(), 60, VOUCHER)));
      near.rest();
      TransfersTest.send(link.near, link.transfer(link.near, 60, VOUCHER));
      link.relayLast(link.near);

      assertThat(link.far.zone.balance(BOB.address(), "uist")).isEqualTo(1060);
    }
  }
}
