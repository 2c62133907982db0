package org.vatchain.remote.tasks;

import static com.google.common.base.Preconditions.checkState;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.common.collect.Sets;
import com.google.common.util.concurrent.Futures;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.vatchain.cdp.Bytes;
import org.vatchain.remote.tasks.Reply.Refusal;
import org.vatchain.remote.tasks.TaskClient.Ticket;

/** The executor against the protocol's rules, and all its parts over a network that misbehaves. */
class TransactionTest {
  private static final int SEEDS = 300;
  private static final int TASKS = 60;

  /** The protocol's transitions, written out as its description gives them. */
  private static final class Model {
    final TaskState[] states;
    final Submission[] held;

    Model(int concurrency) {
      states = new TaskState[concurrency];
      held = new Submission[concurrency];
      Arrays.fill(states, TaskState.READY);
    }

    Refusal submit(int index, Submission submission) {
      if (submission.dependencies().contains(index)) {
        return Refusal.ILLEGAL_OPERATION;
      } else if (states[index] != TaskState.READY) {
        return submission.equals(held[index]) ? null : Refusal.ILLEGAL_OPERATION;
      } else if (submission.dependencies().stream()
          .anyMatch(each -> states[each] == TaskState.READY)) {
        return Refusal.NOT_READY;
      }
      states[index] = TaskState.EXECUTING;
      held[index] = submission;
      submission.dependencies().stream()
          .filter(each -> states[each] == TaskState.COMPLETED)
          .forEach(each -> states[each] = TaskState.CONSUMING);
      return null;
    }

    Refusal retrieve(int index) {
      if (states[index] == TaskState.READY || held[index].dependencyOnly()) {
        return Refusal.ILLEGAL_OPERATION;
      }
      return states[index] == TaskState.EXECUTING ? Refusal.IN_PROGRESS : null;
    }

    Refusal reap(int index) {
      if (states[index] == TaskState.EXECUTING) {
        return Refusal.ILLEGAL_OPERATION;
      } else if (states[index] == TaskState.CONSUMING) {
        return Refusal.IN_USE;
      }
      states[index] = TaskState.READY;
      return null;
    }

    void complete(int index) {
      states[index] = isNeeded(index) ? TaskState.CONSUMING : TaskState.COMPLETED;
      for (int dependency : held[index].dependencies()) {
        assertThat(states[dependency]).isEqualTo(TaskState.CONSUMING);
      }
      held[index].dependencies().stream()
          .filter(each -> !isNeeded(each))
          .forEach(each -> states[each] = TaskState.COMPLETED);
    }

    int indexOf(Bytes task) {
      return IntStream.range(0, held.length)
          .filter(each -> states[each] == TaskState.EXECUTING && held[each].task().equals(task))
          .findFirst()
          .orElseThrow();
    }

    /** Checks a reply, and makes the same transition. */
    void check(Call call, Reply reply) {
      int index = call.index();
      Refusal expected =
          call instanceof Call.Submit submit
              ? submit(index, submit.submission())
              : call instanceof Call.Retrieve ? retrieve(index) : reap(index);
      assertThat(reply.refusal()).as("%s", call).isEqualTo(expected);
      assertThat(reply.state()).as("%s", call).isEqualTo(states[index]);
      assertThat(reply.result() != null)
          .isEqualTo(call instanceof Call.Retrieve && expected == null);
    }

    private boolean isNeeded(int index) {
      return IntStream.range(0, held.length)
          .anyMatch(
              each ->
                  states[each] == TaskState.EXECUTING && held[each].dependencies().contains(index));
    }
  }

  /** Tasks that have started, and that end when the test says. */
  private static final class Work implements TaskExecutor.Runner {
    final Model model;
    final List<Bytes> started = new ArrayList<>();
    final Set<Bytes> ended = new HashSet<>();
    final List<Runnable> endings = new ArrayList<>();

    Work(Model model) {
      this.model = model;
    }

    static Bytes resultOf(Bytes task) {
      return Bytes.of("result of ").concat(task);
    }

    @Override
    public void start(Bytes task, List<Bytes> inputs, Consumer<Bytes> done) {
      started.add(task);
      endings.add(
          () -> {
            int index = model.indexOf(task);
            assertThat(inputs)
                .isEqualTo(
                    Lists.transform(
                        model.held[index].dependencies(),
                        each -> resultOf(model.held[each].task())));
            model.complete(index);
            ended.add(task);
            done.accept(resultOf(task));
          });
    }

    void endOne(Random random) {
      if (!endings.isEmpty()) {
        endings.remove(random.nextInt(endings.size())).run();
      }
    }
  }

  /** A client and an executor, between which any message may be lost, repeated or overtaken. */
  private static final class Network {
    final Random random;
    final Model model;
    final Work work;
    final List<Call> calls = new ArrayList<>();
    final List<Answer> answers = new ArrayList<>();
    final TaskClient client;
    final Fence fence;
    final Map<Bytes, Ticket> tickets = new LinkedHashMap<>();
    final Set<Refusal> refusals = EnumSet.noneOf(Refusal.class);
    int tasks;

    Network(int seed) {
      random = new Random(seed);
      int concurrency = 2 + random.nextInt(6);
      model = new Model(concurrency);
      work = new Work(model);
      fence = new Fence(concurrency, work, answers::add);
      client = new TaskClient(fence.concurrency(), calls::add);
    }

    void advance() {
      switch (random.nextInt(10)) {
        case 0 -> submit();
        case 1, 2 -> work.endOne(random);
        case 3, 4, 5 -> deliver(calls, this::serve);
        case 6, 7, 8 -> deliver(answers, client::hear);
        default -> {
          if (calls.size() + answers.size() < 20) {
            client.repeat();
          }
        }
      }
    }

    private void submit() {
      if (tasks >= TASKS) {
        return;
      }
      Bytes task = Bytes.of("task " + tasks++);
      if (random.nextInt(4) == 0) {
        tickets.put(task, client.submitChain(List.of(Bytes.of("task " + tasks++), task)));
      } else {
        Stream<Ticket> recent = tickets.values().stream().skip(Math.max(0, tickets.size() - 3));
        tickets.put(
            task, client.submit(task, recent.filter(unused -> random.nextBoolean()).toList()));
      }
    }

    private <M> void deliver(List<M> underWay, Consumer<M> receiver) {
      if (!underWay.isEmpty()) {
        int chosen = random.nextInt(underWay.size());
        M message = random.nextInt(3) == 0 ? underWay.get(chosen) : underWay.remove(chosen);
        if (random.nextInt(4) != 0) {
          receiver.accept(message);
        }
      }
    }

    private void serve(Call call) {
      TaskState before = model.states[call.index()];
      fence.hear(call);
      Reply reply = Iterables.getLast(answers).reply();
      if (reply.refusal() != null) {
        refusals.add(reply.refusal());
      }
      if (reply.refusal() == Refusal.LATE) {
        assertThat(reply.state()).isEqualTo(before);
        return;
      }
      model.check(call, reply);
      Submission held = model.held[call.index()];
      if (before != TaskState.READY && reply.state() == TaskState.READY && !held.dependencyOnly()) {
        assertThat(tickets.get(held.task()).result()).as("a result that is reaped").isDone();
      }
    }
  }

  @Test
  void eachTaskRunsOnceAndIsReadBeforeItIsReapedWhateverTheNetworkDoes() {
    Set<Refusal> refusals = EnumSet.noneOf(Refusal.class);
    for (int seed = 0; seed < SEEDS; seed++) {
      Network network = new Network(seed);
      for (int turn = 0; network.tasks < TASKS || !network.client.isIdle(); turn++) {
        checkState(turn < 1_000_000, "seed %s is stuck", seed);
        network.advance();
      }
      assertThat(network.work.started)
          .as("seed %s", seed)
          .doesNotHaveDuplicates()
          .hasSize(network.tasks);
      assertThat(network.model.states).containsOnly(TaskState.READY);
      network.tickets.forEach(
          (task, ticket) ->
              assertThat(Futures.getUnchecked(ticket.result())).isEqualTo(Work.resultOf(task)));
      refusals.addAll(network.refusals);
    }
    assertThat(refusals).contains(Refusal.LATE, Refusal.NOT_READY, Refusal.IN_PROGRESS);
  }

  @Test
  void anyOperationInAnyStateIsAnsweredAsTheProtocolSays() {
    Set<Refusal> refusals = new HashSet<>();
    for (int seed = 0; seed < SEEDS; seed++) {
      Random random = new Random(seed);
      Model model = new Model(4);
      Work work = new Work(model);
      List<Bytes> announced = new ArrayList<>();
      TaskExecutor executor =
          new TaskExecutor(4, work, (index, reply) -> announced.add(reply.result()));
      Set<Bytes> dependencyOnly = new HashSet<>();
      for (int turn = 0; turn < 200; turn++) {
        Call call = anyCall(random, model, Bytes.of("task " + turn));
        Reply reply = call.applyTo(executor);
        model.check(call, reply);
        refusals.add(reply.refusal());
        if (call instanceof Call.Submit submit && submit.submission().dependencyOnly()) {
          dependencyOnly.add(submit.submission().task());
        }
        if (random.nextInt(4) == 0) {
          work.endOne(random);
        }
        assertThat(IntStream.range(0, 4).mapToObj(executor::state)).containsExactly(model.states);
      }
      assertThat(work.started).doesNotHaveDuplicates();
      assertThat(announced)
          .containsExactlyInAnyOrderElementsOf(
              Iterables.transform(Sets.difference(work.ended, dependencyOnly), Work::resultOf));
    }
    assertThat(refusals).containsAll(EnumSet.complementOf(EnumSet.of(Refusal.LATE)));
  }

  @ParameterizedTest
  @ValueSource(ints = {-1, 2})
  void anIndexOutOfRangeIsIllegal(int index) {
    TaskExecutor executor = new TaskExecutor(2, new Work(new Model(2)), (unused, reply) -> {});
    Submission task = new Submission(Bytes.EMPTY, List.of(), false);
    assertThat(
            List.of(executor.submit(index, task), executor.retrieve(index), executor.reap(index)))
        .containsOnly(Reply.refused(TaskState.READY, Refusal.ILLEGAL_OPERATION));
  }

  private static Call anyCall(Random random, Model model, Bytes task) {
    int index = random.nextInt(model.states.length);
    if (model.states[index] != TaskState.READY && random.nextInt(5) == 0) {
      return new Call.Submit(index, 1, model.held[index]);
    }
    List<Integer> dependencies =
        IntStream.range(0, model.states.length)
            .filter(unused -> random.nextInt(4) == 0)
            .boxed()
            .toList();
    return switch (random.nextInt(3)) {
      case 0 -> new Call.Retrieve(index, 1);
      case 1 -> new Call.Reap(index, 1);
      default ->
          new Call.Submit(index, 1, new Submission(task, dependencies, random.nextInt(4) == 0));
    };
  }
}
