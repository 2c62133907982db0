package org.vatchain.node.cometbft;

import com.google.protobuf.ByteString;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.Parser;
import java.util.HexFormat;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.vatchain.cdp.Bytes;
import org.vatchain.cdp.Damage;
import org.vatchain.cdp.Hash;
import org.vatchain.cdp.text.Text;
import org.vatchain.node.leveldb.LevelReader;
import org.vatchain.proto.comet.Commit;
import org.vatchain.proto.cometstore.BlockMeta;
import org.vatchain.proto.cometstore.BlockStoreState;
import org.vatchain.proto.cometstore.ConsensusState;
import org.vatchain.proto.cometstore.HeightInfo;

/**
 * What CometBFT had stored when this was made. It writes nothing, so CometBFT may be running. A
 * database that cannot be read is {@link Damage}.
 *
 * <pre>
 * blockstore.db  blockStore, BH:hash, and by height H: (header), P:…:part, C:, SC:, EC: (commits)
 * state.db       stateKey, lastABCIResponseKey, and by height validatorsKey:, consensusParamsKey:,
 *                abciResponsesKey:
 * </pre>
 */
public final class CometRecords {
  private static final String RANGE = "blockStore";
  private static final String STATE = "stateKey";
  private static final String LAST_RESPONSE = "lastABCIResponseKey";

  /** CometBFT writes a whole validator set at each multiple of this, and else only at a change. */
  private static final long VALIDATORS_CHECKPOINT = 100_000;

  /** How far back {@link #lastSignedBy} looks. */
  private static final int COMMITS_SEARCHED_MAX = 100;

  private final CometDatabases databases;
  private final LevelReader states;
  private final LevelReader blocks;
  private final Map<String, Bytes> latestRows = new TreeMap<>();
  private final ConsensusState state;
  private final BlockStoreState range;

  /** The state is read first, so that the blocks of a running node are not behind it. */
  public CometRecords(CometDatabases databases) {
    this.databases = databases;
    states = new LevelReader(databases.state());
    blocks = new LevelReader(databases.blocks());
    for (String key : List.of(STATE, LAST_RESPONSE)) {
      row(states, key).ifPresent(row -> latestRows.put(key, row));
    }
    state = parse(ConsensusState.parser(), latestRows.getOrDefault(STATE, Bytes.EMPTY));
    range = parse(BlockStoreState.parser(), row(blocks, RANGE).orElse(Bytes.EMPTY));
  }

  /** Empty if it has no state. */
  public String chainId() {
    return state.getChainId();
  }

  /** The oldest block that it holds, or 0. */
  public long firstBlock() {
    return range.getBase();
  }

  public long lastBlock() {
    return range.getHeight();
  }

  /** The last block whose results it has recorded. */
  public long stateHeight() {
    return state.getLastBlockHeight();
  }

  /** Whether its state and its blocks are of one time. It stores a block before it runs it. */
  public boolean isConsistent() {
    long next = Math.max(stateHeight() + 1, state.getInitialHeight());
    return lastBlock() == stateHeight() || (lastBlock() == next && !chainId().isEmpty());
  }

  /** Whether it can bring an application up from that height, where 0 is the genesis. */
  public boolean reaches(long height) {
    return height <= lastBlock() && firstBlock() <= Math.max(height + 1, state.getInitialHeight());
  }

  /** Whether {@code cometbft rollback} would succeed. */
  public boolean canUndoLastBlock() {
    return lastBlock() > Math.min(firstBlock(), stateHeight());
  }

  /** The next header's, which the validators signed. For the last block, what this node found. */
  public Optional<Hash> appHashAfter(long height) {
    return meta(height + 1)
        .map(meta -> meta.getHeader().getAppHash())
        .or(() -> Optional.of(state.getAppHash()).filter(unused -> height == stateHeight()))
        .filter(hash -> hash.size() == Hash.SIZE)
        .map(hash -> new Hash(Bytes.wrap(hash.toByteArray())));
  }

  /** The power of each validator of the next block, by its address. */
  public Map<String, Long> powers() {
    return state.getValidators().getValidatorsList().stream()
        .collect(
            Collectors.toMap(
                member -> hex(member.getAddress()), ConsensusState.Member::getVotingPower));
  }

  /** The latest of the recent blocks above {@code floor} that bears a key's signature. */
  public OptionalLong lastSignedBy(CometKey key, long floor) {
    return LongStream.iterate(lastBlock(), height -> height > floor, height -> height - 1)
        .limit(COMMITS_SEARCHED_MAX)
        .filter(
            height ->
                Stream.of("SC:", "C:")
                    .flatMap(kind -> row(blocks, kind + height).stream())
                    .flatMap(row -> parse(Commit.parser(), row).getSignaturesList().stream())
                    .anyMatch(vote -> hex(vote.getValidatorAddress()).equals(key.address())))
        .findFirst();
  }

  /** The last block that {@link #copyBlocks} gives. A running node may have stored more. */
  public long lastBlockCopied() {
    return Math.min(lastBlock(), stateHeight() + 1);
  }

  /** Gives the rows of a block store that begins at that height, or where this one does. */
  public void copyBlocks(long from, BiConsumer<Bytes, Bytes> rows) {
    long first = Math.max(from, firstBlock());
    for (long height = first; height <= lastBlockCopied(); height++) {
      BlockMeta meta = meta(height).orElseThrow(() -> lacks("H:"));
      for (int part = 0; part < meta.getBlockId().getPartSetHeader().getTotal(); part++) {
        String key = "P:" + height + ":" + part;
        rows.accept(Bytes.of(key), row(blocks, key).orElseThrow(() -> lacks(key)));
      }
      String byHash = "BH:" + HexFormat.of().formatHex(meta.getBlockId().getHash().toByteArray());
      for (String key :
          List.of("H:" + height, "C:" + (height - 1), "SC:" + height, "EC:" + height, byHash)) {
        row(blocks, key).ifPresent(row -> rows.accept(Bytes.of(key), row));
      }
    }
    BlockStoreState.Builder copied =
        BlockStoreState.newBuilder().setBase(first).setHeight(lastBlockCopied());
    rows.accept(Bytes.of(RANGE), Bytes.wrap(copied.build().toByteArray()));
  }

  /** Gives the rows of a state store that goes with those blocks. */
  public void copyState(long from, BiConsumer<Bytes, Bytes> rows) {
    Set<String> keys = new LinkedHashSet<>();
    // A change of validators is recorded two blocks ahead.
    for (long height = from; height <= stateHeight() + 2; height++) {
      keys.add("abciResponsesKey:" + height);
      keys.add("validatorsKey:" + (height - height % VALIDATORS_CHECKPOINT));
      for (String kind : List.of("validatorsKey:", "consensusParamsKey:")) {
        keys.add(kind + height);
        row(states, kind + height)
            .map(row -> parse(HeightInfo.parser(), row))
            .ifPresent(info -> keys.add(kind + info.getLastHeightChanged()));
      }
    }
    keys.forEach(key -> row(states, key).ifPresent(row -> rows.accept(Bytes.of(key), row)));
    latestRows.forEach((key, row) -> rows.accept(Bytes.of(key), row));
  }

  private Optional<BlockMeta> meta(long height) {
    return row(blocks, "H:" + height).map(row -> parse(BlockMeta.parser(), row));
  }

  private Damage lacks(String key) {
    return new Damage(databases.blocks(), "it lacks a row " + key);
  }

  private <T> T parse(Parser<T> parser, Bytes row) {
    try {
      return parser.parseFrom(row.array());
    } catch (InvalidProtocolBufferException e) {
      throw new Damage("a database of CometBFT's in " + databases.directory(), e);
    }
  }

  private static Optional<Bytes> row(LevelReader database, String key) {
    return Optional.ofNullable(database.get(Bytes.of(key)));
  }

  private static String hex(ByteString bytes) {
    return Text.hex(bytes.toByteArray());
  }
}
