package org.vatchain.cli;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Marks a group whose commands {@link CommandTree} adds as they are needed: these classes, and the
 * group's own methods. The group must tell picocli not to add its methods.
 */
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.TYPE)
public @interface Subcommands {
  Class<?>[] value();
}
