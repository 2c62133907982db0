package org.vatchain.worker.passable;

import java.util.List;
import org.vatchain.cdp.text.JsonReader;

/** Reads JSON into passables. A subclass says what its strings, numbers and objects stand for. */
abstract class PassableReader extends JsonReader<Object> {
  @Override
  protected final Object flag(boolean value) {
    return value;
  }

  @Override
  protected final Object nothing() {
    return Passable.Constant.NULL;
  }

  @Override
  protected final Object array(List<Object> items) {
    return items;
  }
}
