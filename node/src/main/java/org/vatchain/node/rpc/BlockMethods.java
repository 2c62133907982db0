package org.vatchain.node.rpc;

import static org.vatchain.node.rpc.RpcJson.hex;
import static org.vatchain.node.rpc.RpcJson.list;
import static org.vatchain.node.rpc.RpcJson.text;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Lists;
import com.google.common.primitives.Longs;
import com.google.protobuf.ByteString;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.stream.LongStream;
import org.vatchain.cdp.BadInput;
import org.vatchain.cdp.text.Json;
import org.vatchain.cdp.text.Text;
import org.vatchain.node.dev.DevBlock;
import org.vatchain.node.dev.DevHistory;
import org.vatchain.node.dev.DevValidator;
import org.vatchain.node.dev.EventQuery;
import org.vatchain.proto.comet.BlockID;

/** The methods that read blocks and their transactions. */
record BlockMethods(DevHistory history) {
  private static final int PAGE_SIZE_USUAL = 30;
  private static final int PAGE_SIZE_MAX = 100;
  private static final int METAS_MAX = 20;

  ImmutableMap<String, RpcMethod> all() {
    return ImmutableMap.<String, RpcMethod>builder()
        .put("block", RpcMethod.of(call -> RpcJson.blockWithId(at(call)), "height"))
        .put("block_by_hash", RpcMethod.of(this::blockByHash, "hash"))
        .put("block_results", RpcMethod.of(call -> RpcJson.results(at(call)), "height"))
        .put(
            "block_search", RpcMethod.of(this::findBlocks, "query", "page", "per_page", "order_by"))
        .put("blockchain", RpcMethod.of(this::metas, "minHeight", "maxHeight"))
        .put("commit", RpcMethod.of(this::commit, "height"))
        .put("header", RpcMethod.of(call -> header(Optional.of(at(call))), "height"))
        .put("header_by_hash", RpcMethod.of(call -> header(withHash(call.hex("hash"))), "hash"))
        .put("tx", RpcMethod.of(this::tx, "hash", "prove"))
        .put(
            "tx_search",
            RpcMethod.of(this::findTxs, "query", "prove", "page", "per_page", "order_by"))
        .put("validators", RpcMethod.of(this::validators, "height", "page", "per_page"))
        .buildOrThrow();
  }

  /** The validators and the parameters of the next block are known already. */
  long atOrNext(RpcParameters call) {
    long next = history.block(0).height() + 1;
    return call.number("height").orElse(next) == next ? next : at(call).height();
  }

  private DevBlock at(RpcParameters call) {
    OptionalLong height = call.number("height");
    if (height.orElse(1) < 1) {
      throw new BadInput("height must be greater than 0, but got " + height.getAsLong());
    }
    return history.block(height.orElse(0));
  }

  static int pageSize(OptionalLong wanted) {
    return wanted.orElse(0) < 1
        ? PAGE_SIZE_USUAL
        : (int) Math.min(wanted.getAsLong(), PAGE_SIZE_MAX);
  }

  private JsonNode blockByHash(RpcParameters call) {
    return withHash(call.base64("hash"))
        .map(RpcJson::blockWithId)
        .orElseGet(
            () ->
                Json.object()
                    .putNull("block")
                    .set("block_id", RpcJson.blockId(BlockID.getDefaultInstance())));
  }

  private Optional<DevBlock> withHash(ByteString hash) {
    return history.blocks().stream().filter(block -> block.id().getHash().equals(hash)).findAny();
  }

  private static JsonNode header(Optional<DevBlock> block) {
    return Json.object()
        .set("header", block.map(DevBlock::header).map(RpcJson::header).orElse(null));
  }

  private JsonNode commit(RpcParameters call) {
    DevBlock block = at(call);
    ObjectNode json = Json.object();
    json.putObject("signed_header")
        .<ObjectNode>set("header", RpcJson.header(block.header()))
        .set("commit", RpcJson.commit(block.commit()));
    return json.put("canonical", block.height() < history.block(0).height());
  }

  private JsonNode metas(RpcParameters call) {
    long least = call.number("minHeight").orElse(0);
    long most = call.number("maxHeight").orElse(0);
    if (least < 0 || most < 0) {
      throw new BadInput("heights must be non-negative");
    }
    long latest = history.block(0).height();
    long top = most == 0 ? latest : Math.min(most, latest);
    long bottom = Longs.max(least, history.earliest().height(), top - METAS_MAX + 1);
    if (bottom > top) {
      throw new BadInput(
          "min height %s can't be greater than max height %s".formatted(bottom, top));
    }
    List<DevBlock> blocks = LongStream.rangeClosed(bottom, top).mapToObj(history::block).toList();
    return Json.object()
        .put("last_height", text(latest))
        .set("block_metas", list(Lists.reverse(blocks), RpcJson::meta));
  }

  private JsonNode validators(RpcParameters call) {

    ArrayNode validators =
        list(
            page(List.of(DevValidator.SELF), call, false),
            one -> RpcJson.validator(one, "voting_power").put("proposer_priority", "0"));
    return Json.object()
        .put("block_height", text(atOrNext(call)))
        .<ObjectNode>set("validators", validators)
        .put("count", "1")
        .put("total", "1");
  }

  private JsonNode tx(RpcParameters call) {
    ByteString hash = call.base64("hash");
    return RpcJson.tx(
        history
            .tx(hash)
            .orElseThrow(() -> new BadInput("tx (" + Text.shorten(hex(hash), 100) + ") not found")),
        call.flag("prove"));
  }

  private JsonNode findTxs(RpcParameters call) {
    List<DevBlock.Entry> found = history.findTxs(EventQuery.parse(call.text("query")));
    List<DevBlock.Entry> page = page(found, call, descends(call, false));
    return Json.object()
        .<ObjectNode>set("txs", list(page, tx -> RpcJson.tx(tx, call.flag("prove"))))
        .put("total_count", text(found.size()));
  }

  private JsonNode findBlocks(RpcParameters call) {
    List<DevBlock> found = history.findBlocks(EventQuery.parse(call.text("query")));
    return Json.object()
        .<ObjectNode>set(
            "blocks", list(page(found, call, descends(call, true)), RpcJson::blockWithId))
        .put("total_count", text(found.size()));
  }

  private static <T> List<T> page(List<T> all, RpcParameters call, boolean descending) {
    return DevHistory.page(
        all, call.number("page").orElse(1), pageSize(call.number("per_page")), descending);
  }

  private static boolean descends(RpcParameters call, boolean usually) {
    return switch (call.text("order_by")) {
      case "" -> usually;
      case "asc" -> false;
      case "desc" -> true;
      default -> throw new BadInput("expected order_by to be either `asc` or `desc` or empty");
    };
  }
}
