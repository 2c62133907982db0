package org.vatchain.cdp.codec;

import com.google.common.collect.ImmutableMap;
import java.math.BigInteger;
import org.vatchain.cdp.BadInput;
import org.vatchain.cdp.Bytes;
import org.vatchain.cdp.Hash;

/** The codecs of the types that have no parts. Each has a class, so that calls to it are direct. */
final class PlainCodecs {
  static final ImmutableMap<Class<?>, Codec<?>> BY_TYPE =
      ImmutableMap.of(
          Long.class,
          new OfLong(),
          Integer.class,
          new OfInt(),
          BigInteger.class,
          new OfBigInteger(),
          Boolean.class,
          new OfBoolean(),
          String.class,
          new OfString(),
          Bytes.class,
          new OfBytes(),
          Hash.class,
          new OfHash());

  private PlainCodecs() {}

  private static final class OfLong implements Codec<Long> {
    @Override
    public void write(Encoder out, Long value) {
      out.number(value);
    }

    @Override
    public Long read(Decoder in) {
      return in.number();
    }
  }

  private static final class OfInt implements Codec<Integer> {
    @Override
    public void write(Encoder out, Integer value) {
      out.number(value);
    }

    @Override
    public Integer read(Decoder in) {
      long value = in.number();
      if (value != (int) value) {
        throw new BadInput("an encoded record holds " + value + ", which is over 32 bits");
      }
      return (int) value;
    }
  }

  private static final class OfBigInteger implements Codec<BigInteger> {
    @Override
    public void write(Encoder out, BigInteger value) {
      out.bytes(Bytes.wrap(value.toByteArray()));
    }

    @Override
    public BigInteger read(Decoder in) {
      byte[] bytes = in.bytes().array();
      BigInteger value = bytes.length == 0 ? BigInteger.ZERO : new BigInteger(bytes);
      if (bytes.length != value.bitLength() / 8 + 1) {
        throw new BadInput("an encoded record holds an integer that is not in its shortest form");
      }
      return value;
    }
  }

  private static final class OfBoolean implements Codec<Boolean> {
    @Override
    public void write(Encoder out, Boolean value) {
      out.flag(value);
    }

    @Override
    public Boolean read(Decoder in) {
      return in.flag();
    }
  }

  private static final class OfString implements Codec<String> {
    @Override
    public void write(Encoder out, String value) {
      out.text(value);
    }

    @Override
    public String read(Decoder in) {
      return in.text();
    }
  }

  private static final class OfBytes implements Codec<Bytes> {
    @Override
    public void write(Encoder out, Bytes value) {
      out.bytes(value);
    }

    @Override
    public Bytes read(Decoder in) {
      return in.bytes();
    }
  }

  private static final class OfHash implements Codec<Hash> {
    @Override
    public void write(Encoder out, Hash value) {
      out.hash(value);
    }

    @Override
    public Hash read(Decoder in) {
      return in.hash();
    }
  }
}
