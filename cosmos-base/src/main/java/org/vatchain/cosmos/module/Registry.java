package org.vatchain.cosmos.module;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Iterables;
import com.google.common.collect.Maps;
import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Message;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.BiConsumer;
import org.vatchain.cosmos.crypto.Address;
import org.vatchain.cosmos.query.QueryRouter;
import org.vatchain.cosmos.sdk.ErrorCode;
import org.vatchain.cosmos.sdk.KeylessAccount;
import org.vatchain.cosmos.sdk.Permission;
import org.vatchain.cosmos.store.StateView;
import org.vatchain.cosmos.tx.AnteStep;
import org.vatchain.cosmos.tx.MessageType;
import org.vatchain.cosmos.tx.PostStep;
import org.vatchain.cosmos.tx.ProposerMessage;
import org.vatchain.cosmos.tx.SdkJson;
import org.vatchain.cosmos.tx.Transaction;
import org.vatchain.cosmos.tx.TxRules;

/** Where the modules say what they offer. Two that claim the same thing fail at the start. */
public final class Registry {
  private final ImmutableMap.Builder<String, TxRules.Route> messages = ImmutableMap.builder();
  private final SortedMap<AnteStep.Stage, List<AnteStep>> ante = new TreeMap<>();
  private final ImmutableList.Builder<PostStep> post = ImmutableList.builder();
  private final ImmutableMap.Builder<String, ProposerMessage<?>> proposerMessages =
      ImmutableMap.builder();
  private final ImmutableMap.Builder<String, Message> heldTypes = ImmutableMap.builder();
  private final SortedMap<String, KeylessAccount> accounts = new TreeMap<>();
  private final Set<String> errors = new TreeSet<>();
  final QueryRouter queries = new QueryRouter();
  final List<MempoolRule> mempoolRules = new ArrayList<>();
  final List<BiConsumer<List<Transaction>, StateView>> warmUps = new ArrayList<>();
  final List<Descriptor> packedTypes = new ArrayList<>();
  private final List<String> moduleNames;
  private String module = "";

  Registry(List<AppModule> modules) {
    moduleNames = modules.stream().map(AppModule::name).toList();
    for (AppModule each : modules) {
      module = each.name();
      each.register(this);
    }
  }

  public void message(MessageType<?> type) {
    message(module, type);
  }

  /** A message whose events name another module, as clients know it. */
  public void message(String eventModule, MessageType<?> type) {
    messages.put(type.url(), new TxRules.Route(eventModule, type));
    packedType(type.prototype().getDescriptorForType());
  }

  public void proposerMessage(ProposerMessage<?> kind) {
    proposerMessages.put(MessageType.urlOf(kind.prototype()), kind);
    packedType(kind.prototype().getDescriptorForType());
  }

  public List<String> moduleNames() {
    return moduleNames;
  }

  public QueryRouter queries() {
    return queries;
  }

  /** A type that its responses hold in an {@code Any}, and that clients must therefore be told. */
  public void packedType(Descriptor type) {
    packedTypes.add(type);
  }

  /** A type that a message may hold in an {@code Any}, to be checked and signed with it. */
  public void heldType(Message prototype) {
    heldTypes.put(MessageType.urlOf(prototype), prototype);
    packedType(prototype.getDescriptorForType());
  }

  /** Claims the numbers of its errors, in the codespace that has its name. */
  public void errors(ErrorCode... codes) {
    for (ErrorCode code : codes) {
      checkArgument(code.codespace().equals(module), "%s is not an error of %s", code, module);
      errorOfPart(code);
    }
  }

  /** The same, for a module whose parts have codespaces of their own. */
  public void errorOfPart(ErrorCode code) {
    checkArgument(
        errors.add(code.codespace() + "/" + code.number()), "the number of %s is taken", code);
  }

  /**
   * The address {@link Address#ofModule} a name. The module keeps its books, so none may pay it.
   */
  public void account(String name, Permission... permissions) {
    add(new KeylessAccount(name, List.of(permissions), true));
  }

  /** A module's account that anyone may pay. */
  public void payableAccount(String name, Permission... permissions) {
    add(new KeylessAccount(name, List.of(permissions), false));
  }

  /** Those of all modules by name, once all have registered. */
  public Collection<KeylessAccount> accounts() {
    return Collections.unmodifiableCollection(accounts.values());
  }

  public void ante(AnteStep.Stage stage, AnteStep step) {
    ante.computeIfAbsent(stage, unused -> new ArrayList<>()).add(step);
  }

  public void post(PostStep step) {
    post.add(step);
  }

  public void mempoolRule(MempoolRule rule) {
    mempoolRules.add(rule);
  }

  /** Sees a block's transactions before they run, to fill a cache that can change no result. */
  public void warmUp(BiConsumer<List<Transaction>, StateView> warmUp) {
    warmUps.add(warmUp);
  }

  TxRules txRules() {
    return new TxRules(
        messages.buildOrThrow(),
        proposerMessages.buildOrThrow(),
        ImmutableList.copyOf(Iterables.concat(ante.values())),
        post.build(),
        Maps.uniqueIndex(accounts.values(), KeylessAccount::address),
        heldTypes.buildKeepingLast(),
        new SdkJson(packedTypes));
  }

  private void add(KeylessAccount account) {
    checkArgument(
        accounts.put(account.name(), account) == null, "the account %s is taken", account.name());
  }
}
