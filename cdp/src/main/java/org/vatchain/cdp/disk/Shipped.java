package org.vatchain.cdp.disk;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.io.Resources;
import java.io.IOException;
import org.vatchain.cdp.LocalFault;

/** The files that ship in our jars. Each is named from the package of a class. */
public final class Shipped {
  private Shipped() {}

  public static byte[] bytes(Class<?> beside, String name) {
    try {
      return Resources.toByteArray(Resources.getResource(beside, name));
    } catch (IOException e) {
      throw new LocalFault("cannot read " + name + " from the class path", e);
    }
  }

  public static String text(Class<?> beside, String name) {
    return new String(bytes(beside, name), UTF_8);
  }
}
