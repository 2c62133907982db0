package org.vatchain.xs.vat;

import static org.assertj.core.api.Assertions.assertThat;
import static org.vatchain.xs.vat.VatDriver.ROOT;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.vatchain.worker.protocol.CapData;
import org.vatchain.worker.protocol.Delivery;
import org.vatchain.worker.protocol.Effect;
import org.vatchain.worker.protocol.Hold;
import org.vatchain.worker.protocol.Holding;
import org.vatchain.worker.protocol.Kref.ObjectRef;
import org.vatchain.worker.protocol.Kref.PromiseRef;
import org.vatchain.worker.protocol.Outcome;
import org.vatchain.worker.protocol.Program;
import org.vatchain.worker.protocol.VatOutput;

/** Inputs that the kernel decided on before it knew what the vat had since done. */
class CrossingTest {
  private static final ObjectRef OTHER = new ObjectRef(2, 1);
  private static final PromiseRef FOREIGN = new PromiseRef(2, 2);

  private VatDriver vat;

  @BeforeEach
  void start(@TempDir Path home) {
    vat = VatDriver.javaScript(home);
  }

  @AfterEach
  void stop() {
    vat.close();
  }

  @Test
  void aDropBehindAReExportIsSkipped() {
    ObjectRef thing = (ObjectRef) vat.call("getThing").slots().get(0);
    long routed = vat.step;
    vat.json("takeThing");

    assertThat(vat.run(release(routed, thing)).released()).isEmpty();
    assertThat(vat.reap().released()).isEmpty();
    assertThat(VatDriver.resolutions(vat.send(thing, "ping")).get(0).data().body())
        .isEqualTo("#\"pong\"");
    assertThat(vat.run(release(vat.step, thing)).released())
        .containsExactly(new Holding(thing, Hold.NONE));
  }

  @Test
  void anExportThatIsOnlyDroppedKeepsItsNameUntilTheVatRetiresIt() {
    ObjectRef thing = (ObjectRef) vat.call("getThing").slots().get(0);
    vat.run(new Delivery.Release(vat.step, List.of(thing), List.of(), List.of()));
    assertThat(vat.send(ROOT, "takeThing").acquired())
        .containsExactly(new Holding(thing, Hold.EXPORTED));
    vat.run(new Delivery.Release(vat.step, List.of(thing), List.of(), List.of()));

    assertThat(vat.reap().released()).containsExactly(new Holding(thing, Hold.NONE));
    assertThat(vat.run(release(vat.step, thing)).outcome()).isEqualTo(Outcome.DONE);
  }

  @Test
  void anImportThatWasReapedIsImportedAfresh() {
    vat.send(ROOT, "ignore", OTHER);
    assertThat(vat.reap().released()).containsExactly(new Holding(OTHER, Hold.NONE));

    VatOutput output = vat.send(ROOT, "poke", OTHER);
    assertThat(output.acquired()).contains(new Holding(OTHER, Hold.IMPORTED));
    assertThat(((Effect.Send) output.effects().get(0)).message().target()).isEqualTo(OTHER);
  }

  @Test
  void aPromiseKeepsItsNameUntilItsNotificationRuns() {
    vat.send(ROOT, "wait", FOREIGN);
    assertThat(vat.send(ROOT, "wait", FOREIGN).effects()).isEmpty();

    assertThat(VatDriver.resolutions(vat.notify(FOREIGN, "it")))
        .extracting(each -> each.data().body())
        .containsExactly("#\"got it\"", "#\"got it\"");
  }

  @Test
  void aPromiseThatTheVatHasJustResolvedIsImportedAgain() {
    PromiseRef hung = vat.nextResult();
    vat.send(ROOT, "hang");
    vat.send(ROOT, "settle", "done");

    assertThat(vat.send(ROOT, "wait", hung).effects()).containsExactly(new Effect.Subscribe(hung));
    assertThat(VatDriver.resolutions(vat.notify(hung, "done"))).hasSize(1);
  }

  @Test
  void aNotificationOfAForgottenPromiseImportsNothing() {
    VatOutput output = vat.notify(FOREIGN, OTHER);

    assertThat(output.acquired()).isEmpty();
    assertThat(output.outcome()).isEqualTo(Outcome.DONE);
  }

  @Test
  void aResolvedPromiseInVirtualDataLeavesAsAFreshOne() {
    vat.send(ROOT, "remember", "p", FOREIGN);
    vat.notify(FOREIGN, "it");

    VatOutput output = vat.send(ROOT, "recall", "p");
    assertThat(output.acquired()).extracting(Holding::hold).containsExactly(Hold.DECIDING);
    assertThat(VatDriver.resolutions(output))
        .extracting(each -> each.data().body())
        .contains("#\"it\"");
  }

  @Test
  void releasesOfUnknownObjectsAreIgnored() {
    VatOutput output =
        vat.run(new Delivery.Release(vat.step, List.of(OTHER), List.of(OTHER), List.of(OTHER)));

    assertThat(output.released()).isEmpty();
    assertThat(output.outcome()).isEqualTo(Outcome.DONE);
  }

  @Test
  void deletingAWeakStoreDoesNotRetireWhatVirtualDataHolds() {
    vat.send(ROOT, "remember", "o", OTHER);
    vat.send(ROOT, "noteWeakly", OTHER);
    vat.reap();
    vat.send(ROOT, "dropWeakStore");

    assertThat(vat.reap().released()).isEmpty();
    assertThat(vat.call("recall", "o").slots()).containsExactly(OTHER);
  }

  @Test
  void anAbandonedExportIsRefusedAsATargetAndImportedAsAnArgument() {
    ObjectRef thing = (ObjectRef) vat.call("getThing").slots().get(0);
    Delivery upgrade =
        new Delivery.Upgrade(VatDriver.subject(Program.XSNAP_2), CapData.of(Map.of()), "");

    assertThat(vat.run(upgrade).released()).containsExactly(new Holding(thing, Hold.NONE));
    assertThat(vat.send(thing, "ping").outcome()).isInstanceOf(Outcome.Undone.class);
    assertThat(vat.run(release(vat.step, thing)).released()).isEmpty();
    assertThat(vat.send(ROOT, "echo", thing).acquired())
        .containsExactly(new Holding(thing, Hold.IMPORTED));
  }

  private static Delivery release(long routedStep, ObjectRef export) {
    return new Delivery.Release(routedStep, List.of(export), List.of(export), List.of());
  }
}
