package org.vatchain.node.forensics;

import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Sets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeSet;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.vatchain.app.release.Release;
import org.vatchain.app.swingset.Mirror;
import org.vatchain.cdp.BadInput;
import org.vatchain.cdp.Bytes;
import org.vatchain.cdp.LocalFault;
import org.vatchain.cdp.store.StoreReader;
import org.vatchain.cosmos.store.StoreKey;
import org.vatchain.cosmos.store.StoreView;
import org.vatchain.cosmos.store.TreeDiff;
import org.vatchain.kernel.KernelFiles;
import org.vatchain.node.forensics.Comparison.Pair;
import org.vatchain.node.forensics.Comparison.Part;
import org.vatchain.node.forensics.Comparison.Step;
import org.vatchain.node.forensics.Replica.Hashes;
import org.vatchain.node.forensics.Replica.VatAt;
import org.vatchain.worker.protocol.VatId;

/** Looks inside one block, before which two nodes agreed. */
record BlockDiff(Replica a, Replica b, long height) {
  static final String KERNEL = "kernel";

  private static final int HOST_KEYS_MAX = 20;

  /** The vats that differ, and the kernel unless one of them explains why it does. */
  List<Part> parts(Hashes onA, Hashes onB) {
    Map<VatId, VatAt> before = vatsBefore(a.oldest() < height ? a : b);
    List<Part> parts = new ArrayList<>();
    for (VatId id : new TreeSet<>(Sets.union(onA.vats().keySet(), onB.vats().keySet()))) {
      VatAt vatOnA = onA.vats().get(id);
      VatAt vatOnB = onB.vats().get(id);
      if (vatOnA == null || vatOnB == null) {
        parts.add(lone(id, requireNonNullElse(vatOnA, vatOnB), vatOnA == null ? b : a, before));
      } else if (!vatOnA.equals(vatOnB)) {
        long last = Math.min(vatOnA.step(), vatOnB.step());
        parts.add(vat(id, vatOnA.name(), before, last, vatOnA.step() == vatOnB.step()));
      }
    }
    if (!onA.kernel().equals(onB.kernel()) && parts.stream().noneMatch(Part::isCause)) {
      kernel().ifPresent(parts::add);
    }
    parts.sort(Comparator.comparingInt(BlockDiff::rank));
    return parts;
  }

  /** For when only {@code stopped} retains the height: the other's vats may still have it. */
  List<Part> partsSeenFrom(Replica stopped) {
    Map<VatId, VatAt> before = vatsBefore(stopped);
    return stopped.hashes(height).vats().entrySet().stream()
        .map(vat -> vat(vat.getKey(), vat.getValue().name(), before, vat.getValue().step(), false))
        .filter(part -> part.step() != null)
        .sorted(Comparator.comparingInt(BlockDiff::rank))
        .toList();
  }

  List<Pair> hostKeys(List<String> stores) {
    if (!(a instanceof HomeReplica homeA && b instanceof HomeReplica homeB)) {
      return List.of();
    }
    StoreView onA = homeA.host().at(height);
    StoreView onB = homeB.host().at(height);
    List<Pair> pairs = new ArrayList<>();
    for (StoreKey store : Release.CURRENT.stores().keys()) {
      if (!stores.contains(store.name())) {
        continue;
      }
      for (Bytes key : TreeDiff.keys(store, onA, onB, HOST_KEYS_MAX)) {
        // These two only mirror the parts, which say more.
        boolean mirrors =
            store.equals(Mirror.STORE)
                && (key.startsWith(Mirror.VATS.prefix())
                    || key.equals(Mirror.KERNEL.table().prefix()));
        if (!mirrors) {
          pairs.add(
              Shown.pair(
                  store + " " + key.escaped(),
                  shown(onA.get(store.qualify(key))),
                  shown(onB.get(store.qualify(key))),
                  "(absent)"));
        }
      }
    }
    return pairs;
  }

  private Map<VatId, VatAt> vatsBefore(Replica replica) {
    return replica.oldest() < height ? replica.hashes(height - 1).vats() : Map.of();
  }

  private Part vat(
      VatId id, String name, Map<VatId, VatAt> before, long last, boolean lastDiffers) {
    Part part = new Part(id.toString(), Shown.line(name), firstStep(id, before), last, null, null);
    return inspect(part, Dialect.VAT, files -> files.vat(id), lastDiffers);
  }

  /** The node on which it ended keeps its steps for ten blocks more. */
  private Part lone(VatId id, VatAt vat, Replica livesOn, Map<VatId, VatAt> before) {
    Part part = vat(id, vat.name(), before, vat.step(), false);
    return part.step() != null ? part : untold(part, "it lives only on " + livesOn.name());
  }

  private Optional<Part> kernel() {
    if (!(a instanceof HomeReplica home && b instanceof HomeReplica)) {
      return Optional.empty();
    }
    long step = Mirror.KERNEL.get(home.host().at(height)).step();
    // The first block also holds the genesis.
    Part part = new Part(KERNEL, KERNEL, step == 2 ? 1 : step, step, null, null);
    return Optional.of(inspect(part, Dialect.KERNEL, KernelFiles::kernel, true));
  }

  private Part inspect(
      Part part, Dialect dialect, Function<KernelFiles, Path> directory, boolean lastDiffers) {
    if (!(a instanceof HomeReplica homeA && b instanceof HomeReplica homeB)) {
      return part;
    }
    for (HomeReplica home : List.of(homeA, homeB)) {
      if (!Files.isDirectory(directory.apply(home.files()))) {
        return untold(
            part,
            "its directory is not in %s: it runs on a remote worker, or has ended since"
                .formatted(home.name()));
      }
    }
    try (StoreReader onA = StoreReader.open(directory.apply(homeA.files()));
        StoreReader onB = StoreReader.open(directory.apply(homeB.files()))) {
      StepDiff diff = new StepDiff(dialect, onA, onB);
      long last = Math.min(part.lastStep(), Math.min(onA.latest().step(), onB.latest().step()));
      Optional<Step> step =
          diff.firstDifference(part.firstStep(), last, lastDiffers && last == part.lastStep());
      if (step.isPresent()) {
        return new Part(
            part.id(), part.name(), part.firstStep(), part.lastStep(), step.get(), null);
      }
      return untold(
          part,
          diff.sawEverything()
              ? "it did the same on both nodes, but one gave it more steps in this block"
              : "what those steps did is no longer kept on both nodes");
    } catch (LocalFault | BadInput damaged) {
      return untold(part, "its store cannot be read: " + damaged.getMessage());
    }
  }

  /** A vat that was given another input only shows a difference that arose elsewhere. */
  private static int rank(Part part) {
    if (part.id().equals(KERNEL)) {
      return 2;
    }
    return part.isCause() ? 0 : part.step() == null ? 1 : 3;
  }

  private static long firstStep(VatId id, Map<VatId, VatAt> before) {
    VatAt vat = before.get(id);
    return vat == null ? 1 : vat.step() + 1;
  }

  private static Part untold(Part part, String why) {
    return new Part(part.id(), part.name(), part.firstStep(), part.lastStep(), null, why);
  }

  private static @Nullable String shown(@Nullable Bytes value) {
    return value == null ? null : value.escaped();
  }
}
