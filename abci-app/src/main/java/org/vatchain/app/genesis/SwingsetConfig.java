package org.vatchain.app.genesis;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Streams;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.vatchain.app.config.TextFiles;
import org.vatchain.cdp.BadInput;
import org.vatchain.cdp.Bytes;
import org.vatchain.cdp.text.Json;
import org.vatchain.cdp.text.Text;
import org.vatchain.cosmos.module.Fields;
import org.vatchain.kernel.api.Action;
import org.vatchain.kernel.api.Code;
import org.vatchain.kernel.api.KernelParams;
import org.vatchain.kernel.api.VatSpec;
import org.vatchain.worker.bundle.Bundle;
import org.vatchain.worker.bundle.BundleReader;
import org.vatchain.xs.bundler.AgoricStack;
import org.vatchain.xs.bundler.Bundler;
import org.vatchain.xs.bundler.Packages;

/** Reads the configuration that {@code vatd run} takes, which is in the form of Agoric's kernel. */
public final class SwingsetConfig {
  private static final Pattern PACKAGE_SPECIFIER = Pattern.compile("@?\\w[\\w.-]*/.+");
  private static final List<String> BUNDLE_KEYS = List.of("sourceSpec", "bundleSpec");
  private static final List<String> VAT_KEYS =
      List.of(
          "sourceSpec",
          "bundleSpec",
          "bundleName",
          "java",
          "parameters",
          "chain",
          "creationOptions");

  /**
   * A vat as it is written, before anything is bundled.
   *
   * @param code its source or bundle, or else {@code java:NAME}
   */
  public record Outline(String name, String code, String parametersJson) {}

  private final Path directory;
  private final Map<String, Path> files = new HashMap<>();
  private final Map<Path, Bundle> bundledSources = new HashMap<>();
  private final List<Action.NamedBundle> bundles = new ArrayList<>();

  private SwingsetConfig(Path directory) {
    this.directory = directory;
  }

  /** Reads the file, and bundles the sources that it names. Its paths are relative to itself. */
  public static Action.Genesis read(Path file) {
    JsonNode document = parse(file);
    if (AgoricConfig.isOne(document)) {
      document = AgoricStack.convert(file, document, AgoricStack.Target.KERNEL).config();
    }
    return read(file, document, /* needsBootstrap= */ true);
  }

  /**
   * Adds to a chain's genesis what no transaction could start: all of the config, if it has a
   * bootstrap vat, named bundles or a critical vat, and else nothing.
   */
  public static Genesis addTo(Genesis genesis, Path file) {
    JsonNode document = parse(file);
    if (!document.hasNonNull("bootstrap")
        && document.path("bundles").isEmpty()
        && document.path("vats").valueStream().noneMatch(SwingsetConfig::isCritical)) {
      return genesis;
    }
    return addAll(
        genesis, read(file, document, /* needsBootstrap= */ false), /* chainAccess= */ true);
  }

  static Genesis addAll(Genesis genesis, Action.Genesis read, boolean chainAccess) {
    for (Action.NamedBundle each : read.bundles()) {
      genesis =
          genesis.withBundle(
              requireNonNullElse(each.name(), each.bundle().id()),
              Json.parse("a bundle", each.bundle().json().text()));
    }
    for (VatSpec vat : read.vats()) {
      genesis =
          genesis.withVat(
              new VatSpec(
                  vat.name(), vat.code(), vat.parametersJson(), chainAccess, vat.critical(), true));
    }
    return read.bootstrap() == null ? genesis : genesis.withBootstrap(read.bootstrap());
  }

  /** The file's vats, in its own order. */
  public static List<Outline> outline(Path file) {
    JsonNode document = parse(file);
    SwingsetConfig config = new SwingsetConfig(directoryOf(file));
    return Fields.within(
        file.toString(),
        () ->
            fieldsOf(document)
                .required(
                    "vats",
                    vats ->
                        inOrder(
                            entriesOf(vats),
                            (name, vat) -> config.outline(name, vat, document.path("bundles")))));
  }

  static Action.Genesis read(Path file, JsonNode document, boolean needsBootstrap) {
    SwingsetConfig config = new SwingsetConfig(directoryOf(file));
    config.bundleSources(document);
    return Fields.within(file.toString(), () -> config.genesis(fieldsOf(document), needsBootstrap));
  }

  static JsonNode parse(Path file) {
    return TextFiles.readJson(file);
  }

  private static Path directoryOf(Path file) {
    return requireNonNull(file.toAbsolutePath().getParent());
  }

  private static Fields fieldsOf(JsonNode document) {
    return AgoricOptions.beside(
        document, List.of("bootstrap", "vats", "bundles"), AgoricOptions.OF_CONFIG);
  }

  private static Fields vatFields(JsonNode entry) {
    Fields vat = new Fields(entry, VAT_KEYS);
    if (Stream.of("sourceSpec", "bundleSpec", "bundleName", "java")
            .filter(entry::hasNonNull)
            .count()
        != 1) {
      throw new BadInput("give one of sourceSpec, bundleSpec, bundleName and java");
    }
    return vat;
  }

  private static boolean isCritical(JsonNode entry) {
    return entry.at("/creationOptions/critical").asBoolean();
  }

  private Outline outline(String name, JsonNode entry, JsonNode named) {
    Fields vat = vatFields(entry);
    Fields files =
        vat.optional(
                "bundleName",
                bundle -> {
                  if (!named.has(Fields.text(bundle))) {
                    throw new BadInput("there is no bundle " + Text.quote(bundle.asText()));
                  }
                  return new Fields(named.get(bundle.asText()), BUNDLE_KEYS);
                })
            .orElse(vat);
    String code =
        vat.optional("java", java -> "java:" + Fields.text(java))
            .or(() -> files.optional("sourceSpec", this::resolve).map(Path::toString))
            .orElseGet(() -> files.required("bundleSpec", this::resolve).toString());
    return new Outline(name, code, vat.optional("parameters", JsonNode::toString).orElse("{}"));
  }

  /** All in one go, because each start of the bundler takes a second. */
  private void bundleSources(JsonNode document) {
    List<Path> sources =
        Streams.concat(document.path("vats").valueStream(), document.path("bundles").valueStream())
            .map(entry -> entry.path("sourceSpec"))
            .filter(JsonNode::isTextual)
            .map(this::resolve)
            .toList();
    Streams.forEachPair(sources.stream(), Bundler.bundle(sources).stream(), bundledSources::put);
  }

  private Action.Genesis genesis(Fields config, boolean needsBootstrap) {
    config
        .optional(
            "bundles",
            group ->
                eachEntry(
                    group,
                    (name, entry) ->
                        new Action.NamedBundle(name, bundle(new Fields(entry, BUNDLE_KEYS)))))
        .ifPresent(bundles::addAll);
    List<VatSpec> vats = config.required("vats", group -> eachEntry(group, this::vat));
    String bootstrap =
        needsBootstrap
            ? config.required("bootstrap", Fields::text)
            : config.optional("bootstrap", Fields::text).orElse(null);
    return new Action.Genesis(KernelParams.DEFAULT, bundles, vats, bootstrap);
  }

  private VatSpec vat(String name, JsonNode entry) {
    Fields vat = vatFields(entry);
    Code code =
        vat.<Code>optional("java", java -> new Code.Java(Fields.text(java)))
            .or(
                () ->
                    vat.optional("bundleName", bundle -> new Code.JavaScript(Fields.text(bundle))))
            .orElseGet(() -> install(bundle(vat)));
    String parameters = vat.optional("parameters", JsonNode::toString).orElse("{}");
    boolean critical =
        vat.optional(
                "creationOptions",
                json ->
                    AgoricOptions.beside(json, List.of("critical"), AgoricOptions.OF_VAT)
                        .flag("critical", false))
            .orElse(false);
    return new VatSpec(
        VatSpec.checkName(name), code, parameters, vat.flag("chain", false), critical, true);
  }

  private Code install(Bundle bundle) {
    Action.NamedBundle unnamed = new Action.NamedBundle(null, bundle);
    if (!bundles.contains(unnamed)) {
      bundles.add(unnamed);
    }
    return new Code.JavaScript(bundle.id());
  }

  private Bundle bundle(Fields entry) {
    return entry
        .optional("sourceSpec", spec -> requireNonNull(bundledSources.get(resolve(spec))))
        .or(
            () ->
                entry.optional(
                    "bundleSpec",
                    spec -> BundleReader.read(Bytes.of(TextFiles.read(resolve(spec))))))
        .orElseThrow(() -> new BadInput("give sourceSpec or bundleSpec"));
  }

  private Path resolve(JsonNode spec) {
    if (Fields.text(spec).indexOf('\0') >= 0) {
      throw new BadInput("a path cannot hold a NUL character");
    }
    return files.computeIfAbsent(spec.asText(), this::find);
  }

  /** A file beside the config, or else one in an npm package. */
  private Path find(String spec) {
    Path beside = directory.resolve(spec).normalize();
    if (Files.exists(beside) || !PACKAGE_SPECIFIER.matcher(spec).matches()) {
      return beside;
    }
    return Packages.resolve(spec, directory)
        .orElseThrow(
            () ->
                new BadInput(
                    "%s does not exist, and no installed package has %s"
                        .formatted(beside, Text.quote(spec))));
  }

  /** In name order, so that the order of a file's keys changes no hash. */
  private static <T> List<T> eachEntry(JsonNode group, BiFunction<String, JsonNode, T> reader) {
    return inOrder(entriesOf(group).sorted(Map.Entry.comparingByKey()), reader);
  }

  private static Stream<Map.Entry<String, JsonNode>> entriesOf(JsonNode group) {
    if (!group.isObject()) {
      throw new BadInput("expected a JSON object");
    }
    return group.propertyStream();
  }

  private static <T> List<T> inOrder(
      Stream<Map.Entry<String, JsonNode>> entries, BiFunction<String, JsonNode, T> reader) {
    return entries
        .map(
            entry ->
                Fields.within(entry.getKey(), () -> reader.apply(entry.getKey(), entry.getValue())))
        .toList();
  }
}
