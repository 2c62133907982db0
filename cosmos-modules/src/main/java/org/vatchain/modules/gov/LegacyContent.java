package org.vatchain.modules.gov;

import com.google.common.base.CharMatcher;
import com.google.protobuf.Any;
import com.google.protobuf.Message;
import java.util.List;
import java.util.function.BiFunction;
import org.vatchain.cosmos.crypto.Address;
import org.vatchain.cosmos.tx.Context;
import org.vatchain.cosmos.tx.MessageType;
import org.vatchain.proto.legacygov.TextProposal;

/**
 * A kind of proposal in gov's earlier form. Each has the fields {@code title} and {@code
 * description}, and stands for some messages.
 *
 * @param translation gives those messages, in the name of an address. It refuses malformed content
 * @param <C> the content
 */
public record LegacyContent<C extends Message>(
    C prototype, BiFunction<C, Address, List<? extends Message>> translation) {
  static final LegacyContent<TextProposal> TEXT =
      new LegacyContent<>(TextProposal.getDefaultInstance(), (text, authority) -> List.of());

  private static final int TITLE_BYTES_MAX = 140;
  private static final int DESCRIPTION_BYTES_MAX = 10_000;

  /** The messages of content that is one of these kinds. */
  static List<? extends Message> messagesOf(
      Context context, Any packed, List<LegacyContent<?>> kinds) {
    return kinds.stream()
        .filter(kind -> MessageType.urlOf(kind.prototype).equals(packed.getTypeUrl()))
        .findFirst()
        .orElseThrow(
            () ->
                packed.getTypeUrl().isEmpty()
                    ? GovErrors.INVALID_CONTENT.because("missing content")
                    : GovErrors.NO_HANDLER.because(packed.getTypeUrl()))
        .translate(context.unpack(packed));
  }

  static String titleOf(Message content) {
    return text(content, "title", TITLE_BYTES_MAX);
  }

  static String descriptionOf(Message content) {
    return text(content, "description", DESCRIPTION_BYTES_MAX);
  }

  @SuppressWarnings("unchecked") // It was found by this prototype's URL.
  private List<? extends Message> translate(Message content) {
    return translation.apply((C) content, GovModule.ACCOUNT);
  }

  private static String text(Message content, String field, int bytesMax) {
    String text = (String) content.getField(content.getDescriptorForType().findFieldByName(field));
    if (CharMatcher.whitespace().matchesAllOf(text)) {
      throw GovErrors.INVALID_CONTENT.because("proposal " + field + " cannot be blank");
    }
    GovErrors.requireShort(GovErrors.INVALID_CONTENT, field, text, bytesMax);
    return text;
  }
}
