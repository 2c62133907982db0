package org.vatchain.cosmos.light;

import com.google.protobuf.ByteString;
import org.bouncycastle.math.ec.rfc8032.Ed25519;
import org.vatchain.cdp.BadInput;
import org.vatchain.proto.comet.PublicKey;
import org.vatchain.proto.comet.SimpleValidator;
import org.vatchain.proto.comet.ValidatorSet;

/** A validator, as a light client knows it: an Ed25519 key and its power. */
public record Voter(ByteString key, long power) {
  static final int ADDRESS_BYTES = 20;
  static final int SIGNATURE_BYTES = Ed25519.SIGNATURE_SIZE;

  public Voter {
    if (key.size() != Ed25519.PUBLIC_KEY_SIZE) {
      throw new BadInput("a validator's key is not an Ed25519 key of 32 bytes");
    } else if (power < 0) {
      throw new BadInput("a validator's power is negative");
    }
  }

  static Voter fromProto(ValidatorSet.Validator validator) {
    Voter voter = new Voter(validator.getPubKey().getEd25519(), validator.getVotingPower());
    if (!voter.address().equals(validator.getAddress())) {
      throw new BadInput("a validator's address is not that of its key");
    }
    return voter;
  }

  public ValidatorSet.Validator toProto() {
    return ValidatorSet.Validator.newBuilder()
        .setAddress(address())
        .setPubKey(publicKey())
        .setVotingPower(power)
        .build();
  }

  ByteString address() {
    return CometBytes.digest(key).substring(0, ADDRESS_BYTES);
  }

  SimpleValidator leaf() {
    return SimpleValidator.newBuilder().setPubKey(publicKey()).setVotingPower(power).build();
  }

  /**
   * CometBFT follows ZIP 215, which also takes keys of small order and points that are not written
   * canonically. No honest signer makes either, and they are refused here.
   */
  boolean signed(byte[] message, ByteString signature) {
    return signature.size() == SIGNATURE_BYTES
        && Ed25519.verify(
            signature.toByteArray(), 0, key.toByteArray(), 0, message, 0, message.length);
  }

  private PublicKey publicKey() {
    return PublicKey.newBuilder().setEd25519(key).build();
  }
}
