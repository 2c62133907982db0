package org.vatchain.app.testing;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.vatchain.app.notes.NotesModule;
import org.vatchain.app.release.Keepers;
import org.vatchain.app.release.Release;
import org.vatchain.app.release.Version;
import org.vatchain.cosmos.module.AppModule;
import org.vatchain.proto.upgrade.MsgSoftwareUpgrade;
import org.vatchain.proto.upgrade.Plan;

/** Releases that exist only in tests. */
public final class Releases {
  /** Today's modules and one more. */
  public static final Release WITH_NOTES = withNotes(Version.RELEASE, Version.APP);

  /** The same modules, as an upgrade of today's. */
  public static final Release NEXT = withNotes("9.0.0", Version.APP + 1);

  private Releases() {}

  public static MsgSoftwareUpgrade plan(String name, long height) {
    return MsgSoftwareUpgrade.newBuilder()
        .setAuthority(TestChain.AUTHORITY.address().toString())
        .setPlan(Plan.newBuilder().setName(name).setHeight(height))
        .build();
  }

  private static Release withNotes(String name, long appVersion) {
    List<Function<Keepers, AppModule>> modules = new ArrayList<>(Release.CURRENT.modules());
    modules.add(modules.size() - 1, app -> new NotesModule(app.authority()));
    return new Release(name, appVersion, modules);
  }
}
