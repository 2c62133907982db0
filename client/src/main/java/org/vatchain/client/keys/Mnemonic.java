package org.vatchain.client.keys;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import java.security.SecureRandom;
import java.util.List;
import org.bitcoinj.crypto.DeterministicKey;
import org.bitcoinj.crypto.HDKeyDerivation;
import org.bitcoinj.crypto.MnemonicCode;
import org.bitcoinj.crypto.MnemonicException;
import org.vatchain.cdp.BadInput;
import org.vatchain.cdp.Bytes;
import org.vatchain.cosmos.crypto.PrivateKey;

/** A BIP-39 phrase in English, from which a wallet derives its keys. */
public final class Mnemonic {
  private static final int ENTROPY_BYTES = 32;
  private static final int WORDS_MIN = 12;
  private static final int WORDS_MAX = 24;

  private final List<String> words;

  private Mnemonic(List<String> words) {
    this.words = words;
  }

  /** A new phrase of 24 words. */
  public static Mnemonic generate() {
    byte[] entropy = new byte[ENTROPY_BYTES];
    new SecureRandom().nextBytes(entropy);
    return fromEntropy(entropy);
  }

  public static Mnemonic fromEntropy(byte[] entropy) {
    return new Mnemonic(MnemonicCode.INSTANCE.toMnemonic(entropy));
  }

  /** Reads a phrase in any spacing and letter case. An error never quotes a word. */
  public static Mnemonic parse(String phrase) {
    List<String> words = wordsOf(phrase);
    if (words.size() < WORDS_MIN || words.size() > WORDS_MAX || words.size() % 3 != 0) {
      throw new BadInput("a mnemonic has 12, 15, 18, 21 or 24 words, not " + words.size());
    }
    try {
      MnemonicCode.INSTANCE.check(words);
    } catch (MnemonicException.MnemonicWordException e) {
      throw new BadInput(
          "word " + (words.indexOf(e.badWord) + 1) + " of the mnemonic is not a BIP-39 word");
    } catch (MnemonicException e) {
      throw new BadInput("the mnemonic's checksum is wrong: a word is mistyped or out of order");
    }
    return new Mnemonic(words);
  }

  /**
   * Whether a line goes on with the phrase on the lines before it. One long phrase in sixteen
   * begins with a short one that is valid, so the checksum cannot say where a phrase ends.
   */
  public static boolean continuesWith(List<String> lines, String next) {
    List<String> words = wordsOf(next);
    long known = words.stream().filter(MnemonicCode.INSTANCE.getWordList()::contains).count();
    boolean fillsLine = words.size() >= Math.min(3, wordsOf(lines.get(lines.size() - 1)).size());
    return 2 * known > words.size()
        && (fillsLine || wordsOf(String.join(" ", lines)).size() % 3 != 0);
  }

  /** Whether no phrase has more words than these lines. */
  public static boolean isFull(List<String> lines) {
    return wordsOf(String.join(" ", lines)).size() >= WORDS_MAX;
  }

  private static List<String> wordsOf(String text) {
    return Splitter.on(CharMatcher.whitespace())
        .omitEmptyStrings()
        .splitToList(Ascii.toLowerCase(text));
  }

  public String phrase() {
    return String.join(" ", words);
  }

  public PrivateKey derive(HdPath path) {
    return new PrivateKey(secret(path).array());
  }

  /** The 32 bytes of the private key at a path. */
  public Bytes secret(HdPath path) {
    DeterministicKey key = HDKeyDerivation.createMasterPrivateKey(MnemonicCode.toSeed(words, ""));
    for (int child : path.children()) {
      key = HDKeyDerivation.deriveChildKey(key, child);
    }
    return Bytes.wrap(key.getPrivKeyBytes());
  }
}
