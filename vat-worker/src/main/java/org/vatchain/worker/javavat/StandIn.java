package org.vatchain.worker.javavat;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Marks a {@link Remotable} that takes the place of a JavaScript object. It has that object's
 * label, and like it passes over surplus arguments.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.TYPE)
public @interface StandIn {
  /** What other vats see after {@code Alleged:}, in place of the record's name. */
  String value();
}
