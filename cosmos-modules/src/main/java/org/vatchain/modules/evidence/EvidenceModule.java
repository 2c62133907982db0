package org.vatchain.modules.evidence;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.protobuf.Any;
import com.google.protobuf.InvalidProtocolBufferException;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import org.vatchain.cdp.BadInput;
import org.vatchain.cdp.Bytes;
import org.vatchain.cdp.Hash;
import org.vatchain.cosmos.crypto.Address;
import org.vatchain.cosmos.module.AppModule;
import org.vatchain.cosmos.module.BlockInfo;
import org.vatchain.cosmos.module.GenesisInput;
import org.vatchain.cosmos.module.Registry;
import org.vatchain.cosmos.query.Paged;
import org.vatchain.cosmos.query.QueryContext;
import org.vatchain.cosmos.query.QueryRouter;
import org.vatchain.cosmos.store.State;
import org.vatchain.cosmos.store.StoreKey;
import org.vatchain.cosmos.store.StoreMap;
import org.vatchain.cosmos.tx.Context;
import org.vatchain.modules.authority.ConsensusKey;
import org.vatchain.modules.slashing.Penalties;
import org.vatchain.modules.staking.Candidate;
import org.vatchain.modules.staking.Candidates;
import org.vatchain.modules.staking.Staking;
import org.vatchain.proto.abci.Misbehavior;
import org.vatchain.proto.evidence.Equivocation;
import org.vatchain.proto.evidence.GenesisState;
import org.vatchain.proto.evidence.QueryAllEvidenceRequest;
import org.vatchain.proto.evidence.QueryAllEvidenceResponse;
import org.vatchain.proto.evidence.QueryEvidenceRequest;
import org.vatchain.proto.evidence.QueryEvidenceResponse;
import org.vatchain.proto.evidence.QueryGrpc;

/** Acts on a block's evidence. CometBFT has checked it, and that it is not too old. */
public record EvidenceModule(Staking staking) implements AppModule {
  private static final String NAME = "evidence";
  private static final String PATH = "/cosmos/evidence/v1beta1/evidence";
  private static final StoreKey STORE = new StoreKey(NAME, 28);
  private static final StoreMap<Equivocation> BY_HASH =
      StoreMap.ofProto(STORE, "/", Equivocation.getDefaultInstance());

  @Override
  public String name() {
    return NAME;
  }

  @Override
  public List<StoreKey> stores() {
    return List.of(STORE);
  }

  @Override
  public List<String> genesisKeys() {
    return List.of(NAME);
  }

  @Override
  public void register(Registry registry) {
    registry.packedType(Equivocation.getDescriptor());
    registry.queries().add(QueryGrpc.getAllEvidenceMethod(), PATH, EvidenceModule::all);
    registry.queries().add(QueryGrpc.getEvidenceMethod(), PATH + "/{hash}", EvidenceModule::one);
  }

  @Override
  public void initGenesis(Context context, GenesisInput genesis) {
    genesis.load(
        context,
        NAME,
        GenesisState.getDefaultInstance(),
        given -> given.getEvidenceList().forEach(packed -> keep(context.state(), unpack(packed))));
  }

  @Override
  public void export(Context context, ObjectNode appState) {
    GenesisState.Builder genesis = GenesisState.newBuilder();
    BY_HASH.all(context.state()).forEach(each -> genesis.addEvidence(Any.pack(each, "/")));
    appState.set(NAME, context.json().write(genesis.build()));
  }

  @Override
  public void beginBlock(Context context, BlockInfo block) {
    for (Misbehavior fault : block.evidence()) {
      long power = fault.getValidator().getPower();
      Optional<Candidate> culprit =
          Candidates.findVoter(context.state(), fault.getValidator().getAddress());
      if (culprit.isPresent()
          && new Penalties(staking)
              .forDoubleSign(context, culprit.get(), fault.getHeight(), power)) {
        keep(
            context.state(),
            Equivocation.newBuilder()
                .setHeight(fault.getHeight())
                .setTime(fault.getTime())
                .setPower(power)
                .setConsensusAddress(culprit.get().key().address().toString(ConsensusKey.KIND))
                .build());
      }
    }
  }

  private static void keep(State state, Equivocation evidence) {
    BY_HASH.put(state, Hash.of(evidence.toByteArray()).bytes(), evidence);
  }

  private static Equivocation unpack(Any packed) {
    try {
      Equivocation evidence = packed.unpack(Equivocation.class);
      Address.parse(evidence.getConsensusAddress(), ConsensusKey.KIND);
      return evidence;
    } catch (InvalidProtocolBufferException e) {
      throw new BadInput("evidence must be an Equivocation", e);
    }
  }

  private static QueryAllEvidenceResponse all(
      QueryAllEvidenceRequest request, QueryContext context) {
    Paged page = Paged.of(BY_HASH, context.state(), request.getPagination());
    return QueryAllEvidenceResponse.newBuilder()
        .addAllEvidence(page.map(hash -> Any.pack(BY_HASH.get(context.state(), hash), "/")))
        .setPagination(page.response())
        .build();
  }

  private static QueryEvidenceResponse one(QueryEvidenceRequest request, QueryContext context) {
    if (!request.getHash().matches("\\p{XDigit}{64}")) {
      throw new BadInput("a hash has 64 hex digits");
    }
    Equivocation evidence =
        BY_HASH
            .find(context.state(), Bytes.wrap(HexFormat.of().parseHex(request.getHash())))
            .orElseThrow(() -> QueryRouter.notFound("evidence " + request.getHash()));
    return QueryEvidenceResponse.newBuilder().setEvidence(Any.pack(evidence, "/")).build();
  }
}
