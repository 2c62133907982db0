package org.vatchain.client.trust;

import com.google.common.base.Strings;
import com.google.protobuf.InvalidProtocolBufferException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.Optional;
import org.vatchain.app.config.HomeFiles;
import org.vatchain.cdp.BadInput;
import org.vatchain.cdp.text.Text;
import org.vatchain.cosmos.light.SignedBlock;
import org.vatchain.proto.comet.LightBlock;

/** The one block that a home trusts, in its {@code trust.json}. */
public final class TrustFile {
  private static final int VERSION = 1;

  /** The block is a {@link LightBlock} in base64. The rest is for people, and to notice damage. */
  private record Saved(int version, String chainId, long height, String hash, String block) {
    static Saved of(SignedBlock block) {
      return new Saved(
          VERSION,
          block.header().getChainId(),
          block.height(),
          Text.hex(block.hash()),
          Base64.getEncoder().encodeToString(block.toProto().toByteArray()));
    }
  }

  private final Path file;

  public TrustFile(Path home) {
    file = home.resolve("trust.json");
  }

  public Optional<SignedBlock> read() {
    if (!Files.exists(file)) {
      return Optional.empty();
    }
    Saved saved = HomeFiles.readVersioned(file, Saved.class, VERSION);
    try {
      byte[] bytes = Base64.getDecoder().decode(Strings.nullToEmpty(saved.block()));
      SignedBlock block = SignedBlock.fromProto(LightBlock.parseFrom(bytes));
      if (!Saved.of(block).equals(saved)) {
        throw new BadInput("its block is not the one that it names");
      }
      return Optional.of(block);
    } catch (BadInput | IllegalArgumentException | InvalidProtocolBufferException e) {
      throw new BadInput(file + " is damaged: " + e.getMessage(), e);
    }
  }

  public void write(SignedBlock block) {
    HomeFiles.write(file, HomeFiles.toJson(Saved.of(block)));
  }

  @Override
  public String toString() {
    return file.toString();
  }
}
