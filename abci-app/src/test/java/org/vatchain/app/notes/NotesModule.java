package org.vatchain.app.notes;

import com.google.protobuf.Any;
import com.google.protobuf.Message;
import java.util.List;
import org.vatchain.cdp.Bytes;
import org.vatchain.cosmos.module.AppModule;
import org.vatchain.cosmos.module.Fields;
import org.vatchain.cosmos.module.GenesisInput;
import org.vatchain.cosmos.module.Registry;
import org.vatchain.cosmos.sdk.ErrorCode;
import org.vatchain.cosmos.sdk.SdkError;
import org.vatchain.cosmos.store.StoreKey;
import org.vatchain.cosmos.store.StoreMap;
import org.vatchain.cosmos.tx.Context;
import org.vatchain.cosmos.tx.MessageContext;
import org.vatchain.cosmos.tx.MessageType;
import org.vatchain.modules.authority.Authority;
import org.vatchain.proto.notes.BoardGrpc;
import org.vatchain.proto.notes.MsgPin;
import org.vatchain.proto.notes.MsgPinResponse;
import org.vatchain.proto.notes.NoteResponse;

/** Keeps one note for each author. All of it is in this package and its schema. */
public record NotesModule(Authority authority) implements AppModule {
  public static final ErrorCode BLANK = new ErrorCode("notes", 2, "blank note");

  private static final StoreKey STORE = new StoreKey("notes", 100);
  private static final StoreMap<String> BY_AUTHOR = StoreMap.of(STORE, "note/", String.class);

  @Override
  public String name() {
    return "notes";
  }

  @Override
  public List<StoreKey> stores() {
    return List.of(STORE);
  }

  @Override
  public List<String> genesisKeys() {
    return List.of("first_note");
  }

  @Override
  public void register(Registry registry) {
    registry.errors(BLANK);
    registry.message(MessageType.of(MsgPin.getDefaultInstance(), "notes/Pin", "author", this::pin));
    registry
        .queries()
        .add(
            BoardGrpc.getNoteMethod(),
            "/notes/v1/{author}",
            (request, context) ->
                NoteResponse.newBuilder()
                    .setText(
                        BY_AUTHOR.find(context.state(), Bytes.of(request.getAuthor())).orElse(""))
                    .build());
  }

  @Override
  public void initGenesis(Context context, GenesisInput genesis) {
    genesis
        .appState()
        .optional("first_note", Fields::text)
        .ifPresent(text -> announce(context, text));
  }

  @Override
  public void migrate(Context context, long fromVersion) {
    announce(context, "migrated from " + fromVersion);
  }

  private void announce(Context context, String text) {
    BY_AUTHOR.put(context.state(), Bytes.of(authority.address(context.state()).toString()), text);
  }

  private MsgPinResponse pin(MsgPin message, MessageContext context) {
    int done = 0;
    for (Any packed : message.getErrandsList()) {
      Message errand = context.unpack(packed);
      if (!context.signerOf(errand).equals(context.signer())) {
        throw ErrorCode.UNAUTHORIZED.because("an errand is someone else's");
      }
      try {
        context.dispatch(errand);
        done++;
      } catch (SdkError refused) {
        context.events().emit("errand_failed", "log", refused.log());
      }
    }
    if (message.getText().isBlank()) {
      throw BLANK.because("");
    }
    BY_AUTHOR.put(context.state(), Bytes.of(message.getAuthor()), message.getText());
    return MsgPinResponse.newBuilder().setErrandsDone(done).build();
  }
}
