package org.vatchain.client.keys;

import com.google.common.base.Splitter;
import java.util.List;
import java.util.regex.Pattern;
import org.vatchain.cdp.BadInput;

/** A BIP-32 path, which picks one key among those of a mnemonic. */
public record HdPath(String text) {
  private static final Pattern WRITTEN = Pattern.compile("m(/[0-9]{1,9}'?){1,10}");
  private static final int HARDENED = 1 << 31;

  /** The first account under Agoric's coin type, where its wallets look. */
  public static final String AGORIC = "m/44'/564'/0'/0/0";

  public static final HdPath DEFAULT = new HdPath(AGORIC);

  public HdPath {
    if (!WRITTEN.matcher(text).matches()) {
      throw new BadInput("an HD path is written like m/44'/564'/0'/0/0, not " + text);
    }
  }

  List<Integer> children() {
    return Splitter.on('/')
        .splitToStream(text)
        .skip(1)
        .map(step -> Integer.parseInt(step.replace("'", "")) | (step.endsWith("'") ? HARDENED : 0))
        .toList();
  }
}
