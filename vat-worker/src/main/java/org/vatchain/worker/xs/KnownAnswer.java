package org.vatchain.worker.xs;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.primitives.Longs;
import java.io.OutputStream;
import java.security.DigestOutputStream;
import java.security.MessageDigest;
import java.util.HexFormat;
import org.vatchain.cdp.Bytes;
import org.vatchain.cdp.Hash;
import org.vatchain.cdp.LocalFault;

/** Runs a script that visits each way in which machines differ, and hashes all that it leaves. */
final class KnownAnswer {
  /** Changes with any change to the engine's behaviour, which is a new worker version. */
  static final Hash EXPECTED =
      parse("bf0705e98356c10e913a1a15abb631065f65896b6c19039b86c2d4060c9ab0b2");

  private static final long COMPUTRONS_MAX = 1_000_000_000;

  private KnownAnswer() {}

  static Hash compute(XsEngine engine) {
    MessageDigest digest = Hash.newDigest();
    Listener echo =
        new Listener() {
          @Override
          public void tell(byte[] message) {
            digest.update(message);
          }

          @Override
          public byte[] ask(byte[] message) {
            digest.update(message);
            return message;
          }
        };
    try (XsProcess process = engine.start()) {
      String script = new String(XsEngine.resource("known-answer.js"), UTF_8);
      Reply reply = process.evaluate(script, COMPUTRONS_MAX, echo);
      digest.update(reply.result());
      digest.update(Longs.toByteArray(reply.computrons()));
      process.snapshot(new DigestOutputStream(OutputStream.nullOutputStream(), digest));
      return Hash.from(digest);
    } catch (XsFault e) {
      throw new LocalFault("the JavaScript engine fails its known-answer check", e);
    }
  }

  private static Hash parse(String hex) {
    return new Hash(Bytes.wrap(HexFormat.of().parseHex(hex)));
  }
}
