package org.vatchain.remote.link;

import java.io.IOException;
import org.vatchain.cdp.Bytes;
import org.vatchain.cdp.Cdp;
import org.vatchain.cdp.Hash;
import org.vatchain.cdp.codec.Codec;
import org.vatchain.cdp.codec.Tag;
import org.vatchain.worker.LocalVat;
import org.vatchain.worker.protocol.VatId;
import org.vatchain.worker.protocol.VatInput;
import org.vatchain.worker.protocol.VatOutput;

/** What a node asks of a worker. Each is one task, and so runs once. */
sealed interface Request {
  Codec<Request> CODEC = Codec.of(Request.class);

  Result runOn(ServedVats vats) throws IOException;

  /** Whether it takes a core, rather than waiting for the disk. */
  default boolean computes() {
    return false;
  }

  /** One runtime of a vat. Its number grows with each opening, so a closed one's tasks fail. */
  record Handle(VatId vat, long runtime) {}

  @Tag(1)
  record Open(Handle handle) implements Request {
    @Override
    public Result runOn(ServedVats vats) {
      return new Result.Holds(vats.open(handle).extent());
    }
  }

  /** {@code reverts} counts the runtime's reverts so far; a step from before the last one fails. */
  @Tag(2)
  record Step(Handle handle, long reverts, long step, VatInput input) implements Request {
    @Override
    public Result runOn(ServedVats vats) {
      Cdp.Collected<VatOutput> ran = vats.step(handle, reverts, step, input);
      return new Result.Ran(ran.output(), ran.hash(), ran.sizes(), ran.span());
    }

    @Override
    public boolean computes() {
      return true;
    }
  }

  /** The least that a running step will cost. */
  @Tag(20)
  record Progress(Handle handle, long step) implements Request {
    @Override
    public Result runOn(ServedVats vats) {
      return new Result.Reached(vats.get(handle).progress(step));
    }
  }

  @Tag(3)
  record Commit(Handle handle, long step, Hash hash, long retired) implements Request {
    @Override
    public Result runOn(ServedVats vats) {
      LocalVat vat = vats.get(handle);
      vat.retire(retired);
      vat.commit(step, hash);
      return new Result.Holds(vat.extent());
    }
  }

  @Tag(4)
  record Revert(Handle handle, long reverts, long step) implements Request {
    @Override
    public Result runOn(ServedVats vats) {
      return new Result.Holds(vats.revert(handle, reverts, step));
    }
  }

  @Tag(5)
  record Recall(Handle handle, long first) implements Request {
    @Override
    public Result runOn(ServedVats vats) {
      return new Result.Recalled(vats.get(handle).recall(first));
    }
  }

  @Tag(6)
  record Warm(Handle handle) implements Request {
    @Override
    public Result runOn(ServedVats vats) {
      vats.get(handle).loadEngine();
      return new Result.Done();
    }

    @Override
    public boolean computes() {
      return true;
    }
  }

  @Tag(7)
  record Close(Handle handle) implements Request {
    @Override
    public Result runOn(ServedVats vats) {
      vats.close(handle);
      return new Result.Done();
    }
  }

  @Tag(8)
  record Inventory() implements Request {
    @Override
    public Result runOn(ServedVats vats) {
      return new Result.Listed(vats.list());
    }
  }

  @Tag(9)
  record Create(VatId vat) implements Request {
    @Override
    public Result runOn(ServedVats vats) {
      vats.create(vat);
      return new Result.Done();
    }
  }

  /** The next bytes of an archive that is to be installed. */
  @Tag(10)
  record Piece(boolean first, Bytes bytes) implements Request {
    @Override
    public Result runOn(ServedVats vats) throws IOException {
      vats.receive(first, bytes);
      return new Result.Done();
    }
  }

  @Tag(11)
  record Install(VatId vat, Hash hash) implements Request {
    @Override
    public Result runOn(ServedVats vats) throws IOException {
      vats.install(vat, hash);
      return new Result.Done();
    }
  }

  @Tag(12)
  record Delete(VatId vat) implements Request {
    @Override
    public Result runOn(ServedVats vats) {
      vats.delete(vat);
      return new Result.Done();
    }
  }
}
