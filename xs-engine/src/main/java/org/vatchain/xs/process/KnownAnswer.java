package org.vatchain.xs.process;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.primitives.Longs;
import java.io.OutputStream;
import java.security.DigestOutputStream;
import java.security.MessageDigest;
import org.vatchain.cdp.Hash;
import org.vatchain.cdp.LocalFault;

/** Runs a script that visits each way in which machines differ, and hashes all that it leaves. */
final class KnownAnswer {

  private static final long COMPUTRONS_MAX = 1_000_000_000;

  private KnownAnswer() {}

  static Hash compute(XsEngine engine) {
    MessageDigest digest = Hash.newDigest();
    EngineListener node =
        new EngineListener() {
          @Override
          public void tell(byte[] message) {
            digest.update(message);
          }

          @Override
          public byte[] ask(byte[] message) {
            digest.update(message);
            return ("[\"ok\",\"" + message.length + "\"]").getBytes(UTF_8);
          }
        };
    try (XsProcess process = engine.start()) {
      String script = new String(XsEngine.resource("known-answer.js"), UTF_8);
      EngineReply reply = process.evaluate(script, COMPUTRONS_MAX, node);
      digest.update(reply.result());
      digest.update(Longs.toByteArray(reply.computrons()));
      process.snapshot(new DigestOutputStream(OutputStream.nullOutputStream(), digest));
      return Hash.from(digest);
    } catch (XsFault e) {
      throw new LocalFault("the JavaScript engine fails its known-answer check", e);
    }
  }
}
