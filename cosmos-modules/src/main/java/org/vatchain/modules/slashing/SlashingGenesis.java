package org.vatchain.modules.slashing;

import com.google.protobuf.util.Timestamps;
import java.util.function.Function;
import org.vatchain.cdp.BadInput;
import org.vatchain.cdp.Bytes;
import org.vatchain.cosmos.crypto.Address;
import org.vatchain.cosmos.store.State;
import org.vatchain.cosmos.store.StateView;
import org.vatchain.modules.authority.ConsensusKey;
import org.vatchain.proto.slashing.GenesisState;
import org.vatchain.proto.slashing.SigningInfo;
import org.vatchain.proto.slashing.ValidatorMissedBlocks;
import org.vatchain.proto.slashing.ValidatorSigningInfo;

/** Slashing's part of a genesis, in the SDK's form. */
final class SlashingGenesis {
  private SlashingGenesis() {}

  static GenesisState export(StateView state) {
    GenesisState.Builder genesis =
        GenesisState.newBuilder().setParams(SlashingModule.PARAMS.get(state));
    Function<Address, ValidatorSigningInfo> infos = Streaks.signingInfos(state);
    for (Bytes id : Attendance.BY_VOTER.allIds(state)) {
      Address voter = new Address(id);
      ValidatorSigningInfo info = infos.apply(voter);
      genesis.addSigningInfosBuilder().setAddress(info.getAddress()).setValidatorSigningInfo(info);
      ValidatorMissedBlocks.Builder missed =
          genesis.addMissedBlocksBuilder().setAddress(info.getAddress());
      MissedBlocks.of(voter)
          .places(state)
          .forEach(place -> missed.addMissedBlocksBuilder().setIndex(place).setMissed(true));
    }
    return genesis.build();
  }

  /** The misses are counted afresh, so that the count and the window cannot disagree. */
  static void load(State state, GenesisState genesis) {
    for (ValidatorMissedBlocks each : genesis.getMissedBlocksList()) {
      MissedBlocks window = MissedBlocks.of(Address.parse(each.getAddress(), ConsensusKey.KIND));
      each.getMissedBlocksList()
          .forEach(block -> window.set(state, natural(block.getIndex()), block.getMissed()));
    }
    for (SigningInfo each : genesis.getSigningInfosList()) {
      Address voter = Address.parse(each.getAddress(), ConsensusKey.KIND);
      ValidatorSigningInfo info = each.getValidatorSigningInfo();
      new Attendance(
              natural(info.getStartHeight()),
              natural(info.getIndexOffset()),
              MissedBlocks.of(voter).places(state).size(),
              Timestamps.toMillis(info.getJailedUntil()),
              info.getTombstoned())
          .store(state, voter);
    }
  }

  private static long natural(long number) {
    if (number < 0) {
      throw new BadInput("a height or an index cannot be " + number);
    }
    return number;
  }
}
