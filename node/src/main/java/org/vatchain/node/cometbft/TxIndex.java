package org.vatchain.node.cometbft;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.google.protobuf.CodedInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.vatchain.app.config.HomeFiles;
import org.vatchain.cdp.BadInput;
import org.vatchain.cdp.Bytes;
import org.vatchain.cdp.Hash;
import org.vatchain.cdp.LocalFault;
import org.vatchain.node.leveldb.LevelReader;
import org.vatchain.node.leveldb.LevelWriter;
import org.vatchain.proto.cometstore.IndexedTx;
import org.vatchain.sync.Staging;

/**
 * CometBFT's index of transactions and events, from which it never deletes. It has sole use of the
 * index while it runs, so the entries of pruned blocks are dropped just before it starts.
 */
final class TxIndex {
  private static final Logger LOG = LoggerFactory.getLogger(TxIndex.class);

  /** A file in the index's directory, with the first height that its last pruning kept. */
  private static final String PRUNED_BELOW = "pruned-below";

  private static final Bytes OF_A_BLOCK = Bytes.of("block_events");

  /** {@code TYPE.KEY/VALUE/HEIGHT/INDEX$es$NUMBER} */
  private static final Pattern OF_AN_EVENT = Pattern.compile("/(\\d{1,18})/\\d+\\$es\\$\\d+\\z");

  private TxIndex() {}

  /**
   * Replaces the index by a copy of its entries for the blocks that CometBFT still has, once a
   * third of its heights are of others. If that fails, the index stays as it was.
   */
  static void prune(CometDatabases databases) {
    Staging staging = new Staging(databases.directory());
    staging.recover();
    try {
      CometRecords records = new CometRecords(databases);
      long first = records.firstBlock();
      long stale = first - prunedBelow(databases.index());
      if (Files.exists(databases.index()) && stale > (records.lastBlock() - first) / 2) {
        LOG.info("dropping the blocks before {} from CometBFT's index", first);
        copy(databases.index(), new CometDatabases(staging.directory()).index(), first);
        staging.seal();
      }
    } catch (LocalFault | BadInput e) {
      LOG.warn("CometBFT's index is not pruned: {}", e.getMessage());
    }
    staging.recover();
  }

  private static long prunedBelow(Path index) {
    Path file = index.resolve(PRUNED_BELOW);
    return Files.exists(file) ? HomeFiles.readJson(file, Long.class) : 1;
  }

  private static void copy(Path index, Path target, long first) {
    try (LevelWriter kept = new LevelWriter(target)) {
      new LevelReader(index)
          .forEach(
              (key, value) -> {
                if (heightOf(key, value) >= first) {
                  kept.put(key, value);
                }
              });
    }
    HomeFiles.write(target.resolve(PRUNED_BELOW), first + "\n");
  }

  /** A row of a kind that is not known here is kept. */
  private static long heightOf(Bytes key, Bytes value) {
    try {
      Matcher event = OF_AN_EVENT.matcher(new String(key.array(), ISO_8859_1));
      if (value.size() == Hash.SIZE && event.find()) {
        return Long.parseLong(event.group(1));
      } else if (key.startsWith(OF_A_BLOCK)) {
        return CodedInputStream.newInstance(value.array()).readSInt64();
      }
      return key.size() == Hash.SIZE
          ? IndexedTx.parseFrom(value.array()).getHeight()
          : Long.MAX_VALUE;
    } catch (IOException unknown) {
      return Long.MAX_VALUE;
    }
  }
}
