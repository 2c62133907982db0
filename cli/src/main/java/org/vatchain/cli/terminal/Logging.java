package org.vatchain.cli.terminal;

import static java.nio.charset.StandardCharsets.UTF_8;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.LoggerContext;
import ch.qos.logback.classic.spi.Configurator;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.classic.spi.ThrowableProxyUtil;
import ch.qos.logback.core.AppenderBase;
import ch.qos.logback.core.spi.ContextAwareBase;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Ascii;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import org.slf4j.LoggerFactory;
import org.slf4j.bridge.SLF4JBridgeHandler;
import org.vatchain.app.chain.Chain;

/** Sends every log to stderr, one line for each event. Logback finds this class as a service. */
public final class Logging extends ContextAwareBase implements Configurator {
  /** How much is logged. */
  public enum Verbosity {
    ERROR,
    WARN,
    INFO,
    DEBUG
  }

  /** How an event is written. */
  public enum Format {
    TEXT,
    JSON
  }

  private static final DateTimeFormatter TIME =
      DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss.SSS", Locale.ROOT).withZone(ZoneOffset.UTC);
  private static final List<String> LIBRARIES = List.of("io.grpc", "org.bitcoinj", "org.sqlite");

  private static volatile Format format = Format.TEXT;

  public static void setFormat(Format chosen) {
    format = chosen;
  }

  public static boolean isJson() {
    return format == Format.JSON;
  }

  public static void setVerbosity(Verbosity verbosity) {
    Logger root = (Logger) LoggerFactory.getLogger(Logger.ROOT_LOGGER_NAME);
    root.setLevel(Level.toLevel(verbosity.name()));
  }

  /** Leaves out the line for each block, unless debugging. */
  public static void quietenBlocks() {
    quieten((Logger) LoggerFactory.getLogger(Chain.class));
  }

  /** Leaves only warnings and errors, unless debugging. */
  public static void quietenAll() {
    quieten((Logger) LoggerFactory.getLogger(Logger.ROOT_LOGGER_NAME));
  }

  private static void quieten(Logger logger) {
    if (logger.getEffectiveLevel().equals(Level.INFO)) {
      logger.setLevel(Level.WARN);
    }
  }

  @Override
  public ExecutionStatus configure(LoggerContext loggers) {
    var stderr =
        new AppenderBase<ILoggingEvent>() {
          @Override
          protected void append(ILoggingEvent event) {
            Activity.postpone();
            System.err.writeBytes(((isJson() ? json(event) : text(event)) + "\n").getBytes(UTF_8));
          }
        };
    stderr.setContext(loggers);
    stderr.start();
    Logger root = loggers.getLogger(Logger.ROOT_LOGGER_NAME);
    root.addAppender(stderr);
    root.setLevel(Level.INFO);
    LIBRARIES.forEach(library -> loggers.getLogger(library).setLevel(Level.WARN));

    // Its warnings are of bad requests, with which a stranger could fill the log.
    loggers.getLogger("org.eclipse.jetty").setLevel(Level.ERROR);
    // It warns on a machine with no network card, though random bytes serve it as well.
    loggers
        .getLogger("io.grpc.netty.shaded.io.netty.util.internal.MacAddressUtil")
        .setLevel(Level.ERROR);
    // gRPC logs through java.util.logging.
    SLF4JBridgeHandler.removeHandlersForRootLogger();
    SLF4JBridgeHandler.install();
    return ExecutionStatus.DO_NOT_INVOKE_NEXT_IF_ANY;
  }

  private static String text(ILoggingEvent event) {
    // The indent keeps a vat's text from passing for an event of its own.
    String message = Printable.lines(event.getFormattedMessage()).replace("\n", "\n    ");
    if (event.getThrowableProxy() != null) {
      message += "\n    " + ThrowableProxyUtil.asString(event.getThrowableProxy()).strip();
    }
    return "%s %-5s %s".formatted(TIME.format(event.getInstant()), event.getLevel(), message);
  }

  private static String json(ILoggingEvent event) {
    ObjectNode json =
        JsonNodeFactory.instance
            .objectNode()
            .put("time", event.getInstant().toString())
            .put("level", Ascii.toLowerCase(event.getLevel().toString()))
            .put("logger", event.getLoggerName())
            .put("message", event.getFormattedMessage());
    if (event.getKeyValuePairs() != null) {
      event.getKeyValuePairs().forEach(pair -> json.put(pair.key, String.valueOf(pair.value)));
    }
    if (event.getThrowableProxy() != null) {
      json.put("stack", ThrowableProxyUtil.asString(event.getThrowableProxy()));
    }
    return json.toString();
  }
}
