package org.vatchain.worker.protocol;

import org.jspecify.annotations.Nullable;
import org.vatchain.cdp.Hash;

/**
 * The code of a vat, and the engine that runs it.
 *
 * @param workerVersion names everything besides the code that can change the vat's behaviour
 * @param name a bundle's id, or the name of a Java vat
 * @param content the hash by which a worker fetches the bundle, if there is one
 */
public record Program(String workerVersion, String name, @Nullable Hash content) {
  public static final String XSNAP_1 = "xsnap-1";
  public static final String XSNAP_2 = "xsnap-2";
  public static final String JAVA_1 = "java-1";

  public Program on(String otherVersion) {
    return new Program(otherVersion, name, content);
  }
}
