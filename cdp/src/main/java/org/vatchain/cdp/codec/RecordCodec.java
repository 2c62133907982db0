package org.vatchain.cdp.codec;

import org.vatchain.cdp.BadInput;

/**
 * The codec of a record. It is public only for its subclasses, which {@link RecordCodecCompiler}
 * defines in the records' own packages.
 */
public abstract class RecordCodec implements Codec<Object> {
  /** The codec of each component. */
  protected final Codec<?>[] parts;

  private final Class<?> type;

  protected RecordCodec(Class<?> type, Codec<?>[] parts) {
    this.type = type;
    this.parts = parts;
  }

  /** Reads the components, and passes them to the record's constructor. */
  protected abstract Object construct(Decoder in);

  @Override
  public final Object read(Decoder in) {
    try {
      return construct(in);
    } catch (BadInput e) {
      throw e;
    } catch (RuntimeException e) {
      throw new BadInput("an encoded record is not a valid " + type.getName(), e);
    }
  }
}
