package org.vatchain.xs.vat;

import static org.assertj.core.api.Assertions.assertThat;
import static org.vatchain.xs.vat.VatDriver.ROOT;

import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.vatchain.worker.passable.Passable;
import org.vatchain.worker.passable.PlainJson;
import org.vatchain.worker.protocol.CapData;
import org.vatchain.worker.protocol.Delivery;
import org.vatchain.worker.protocol.Effect;
import org.vatchain.worker.protocol.Hold;
import org.vatchain.worker.protocol.Holding;
import org.vatchain.worker.protocol.Kref;
import org.vatchain.worker.protocol.Kref.ObjectRef;
import org.vatchain.worker.protocol.Kref.PromiseRef;
import org.vatchain.worker.protocol.Outcome;
import org.vatchain.worker.protocol.Resolution;

class JavaVatTest {
  private static final ObjectRef OTHER = new ObjectRef(2, 1);

  private VatDriver vat;

  @BeforeEach
  void start(@TempDir Path home) {
    vat = new VatDriver(home, Clerk.PROGRAM, Clerk.VERSION);
  }

  @AfterEach
  void stop() {
    vat.close();
  }

  @Test
  void argumentsAndResultsAreConvertedByTheirDeclaredTypes() {
    Object order = PlainJson.parse("{\"item\":\"$0\",\"amount\":7,\"sizes\":[\"SMALL\"]}", "it");

    assertThat(vat.call("echo", order).body())
        .isEqualTo(
            "#{\"amount\":\"+7\",\"item\":\"!$0\",\"note\":\"#undefined\",\"sizes\":[\"SMALL\"]}");
  }

  @Test
  void aBadCallIsRejectedWithItsCauseAndUndone() {
    assertThat(vat.json("add", 2)).isEqualTo("2");
    assertThat(vat.json("add", -1)).contains("the amount must be positive");
    assertThat(vat.json("add", "one")).contains("argument 1 of add must be a whole number");
    assertThat(vat.json("add")).contains("argument 1 of add is missing");
    assertThat(vat.json("add", 1, 2)).contains("add takes 1 arguments, not 2");
    assertThat(vat.json("toString")).contains("target has no method");
    assertThat(vat.json("kept")).isEqualTo("\"Error: the vat threw an exception\"");
    assertThat(vat.json("spin")).contains("exceeded its limit");
    assertThat(vat.json("add", 1)).isEqualTo("3");
  }

  @Test
  void equalRecordsAreOneObjectAcrossRestartsAndUpgrades() {
    Kref ticket = vat.call("ticket", "a").slots().get(0);
    vat.restart();
    vat.run(new Delivery.Upgrade(Clerk.PROGRAM, CapData.of(Map.of()), ""));

    assertThat(vat.call("ticket", "a").slots()).containsExactly(ticket);
    assertThat(vat.call("ticket", "b").slots()).doesNotContain(ticket);
    assertThat(vat.json("redeem", ticket)).isEqualTo("\"a\"");
  }

  @Test
  void dataCannotPassForAnObject() {
    Object forged =
        new Passable.Tagged("record:" + Clerk.Ticket.class.getName(), Map.of("name", "a"));
    vat.json("keep", forged);

    assertThat(vat.json("redeem", Map.of("name", "a"))).contains("must be a Ticket");
    assertThat(vat.call("kept").decode()).isEqualTo(forged);
  }

  @Test
  void anImportIsHeldForExactlyAsLongAsItIsStored() {
    assertThat(vat.send(ROOT, "keep", OTHER).acquired())
        .containsExactly(new Holding(OTHER, Hold.IMPORTED));
    assertThat(vat.call("kept").slots()).containsExactly(OTHER);
    assertThat(vat.send(ROOT, "keep", 1).released()).containsExactly(new Holding(OTHER, Hold.NONE));
  }

  @Test
  void aWatcherThatThrowsIsUndone() {
    Effect.Send get = (Effect.Send) vat.send(ROOT, "addLater", OTHER).effects().get(0);

    assertThat(vat.notify(get.message().result(), -5).outcome())
        .isEqualTo(new Outcome.Faulted(CapData.error("the amount must be positive")));
    assertThat(vat.json("add", 1)).isEqualTo("1");
  }

  @ParameterizedTest
  @CsvSource({"twice, 21, 42", "twice, '\"x\"', '\"Error: no number\"'", "forward, '[1]', '[1]'"})
  void anAnswerCanWaitForAnotherVat(String method, String given, String expected) {
    PromiseRef result = vat.nextResult();
    Effect.Send get = (Effect.Send) vat.send(ROOT, method, OTHER).effects().get(0);
    vat.restart();

    Resolution answer =
        VatDriver.resolutions(vat.notify(get.message().result(), PlainJson.parse(given, "it")))
            .get(0);
    assertThat(answer.promise()).isEqualTo(result);
    assertThat(PlainJson.write(answer.data().decode())).isEqualTo(expected);
  }
}
