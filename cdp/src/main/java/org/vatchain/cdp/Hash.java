package org.vatchain.cdp;

import static com.google.common.base.Preconditions.checkArgument;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;

/** A SHA-256 digest. */
public record Hash(Bytes bytes) {
  public static final int SIZE = 32;
  public static final Hash ZERO = new Hash(Bytes.wrap(new byte[SIZE]));

  private static final ThreadLocal<MessageDigest> DIGEST = ThreadLocal.withInitial(Hash::newDigest);

  public Hash {
    checkArgument(bytes.size() == SIZE, "a hash has 32 bytes, not %s", bytes.size());
  }

  /** The plain digest of {@code content}, which names it. */
  public static Hash of(byte[] content) {
    return finish(DIGEST.get(), content);
  }

  /** The digest of {@code content} in a domain, such as {@code "vatchain/head/1"}. */
  public static Hash tagged(String domain, byte[] content) {
    return finish(inDomain(domain), content);
  }

  /** The digest of all that {@code digest} was fed. */
  public static Hash from(MessageDigest digest) {
    return new Hash(Bytes.wrap(digest.digest()));
  }

  public static MessageDigest newDigest() {
    try {
      return MessageDigest.getInstance("SHA-256");
    } catch (NoSuchAlgorithmException e) {
      throw new LocalFault("this Java runtime has no SHA-256", e);
    }
  }

  /** Extends a running hash by one entry. */
  public Hash chain(byte[] entry) {
    MessageDigest digest = inDomain("vatchain/chain/1");
    digest.update(bytes.array());
    return finish(digest, entry);
  }

  public String hex() {
    return bytes.hex();
  }

  @Override
  public String toString() {
    return hex();
  }

  private static MessageDigest inDomain(String domain) {
    MessageDigest digest = DIGEST.get();
    digest.update((byte) domain.length());
    digest.update(domain.getBytes(UTF_8));
    return digest;
  }

  private static Hash finish(MessageDigest digest, byte[] content) {
    digest.update(content);
    return from(digest);
  }
}
