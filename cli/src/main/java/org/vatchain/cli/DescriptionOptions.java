package org.vatchain.cli;

import static java.util.Objects.requireNonNullElse;

import org.jspecify.annotations.Nullable;
import org.vatchain.proto.staking.Description;
import picocli.CommandLine.Option;

/** What a validator says of itself, besides its name. */
public final class DescriptionOptions {
  @Option(names = "--identity", paramLabel = "ID", description = "Such as a Keybase key's id.")
  private @Nullable String identity;

  @Option(names = "--website", paramLabel = "URL")
  private @Nullable String website;

  @Option(names = "--security-contact", paramLabel = "EMAIL")
  private @Nullable String securityContact;

  @Option(names = "--details", paramLabel = "TEXT")
  private @Nullable String details;

  public Description.Builder orElse(String absent) {
    return Description.newBuilder()
        .setIdentity(requireNonNullElse(identity, absent))
        .setWebsite(requireNonNullElse(website, absent))
        .setSecurityContact(requireNonNullElse(securityContact, absent))
        .setDetails(requireNonNullElse(details, absent));
  }
}
