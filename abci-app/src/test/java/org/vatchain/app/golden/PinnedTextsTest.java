package org.vatchain.app.golden;

import com.google.common.reflect.ClassPath;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.Handle;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.vatchain.cdp.text.Json;

/**
 * An error's text enters the heap of the vat that gets it, and so the app hash. This pins every
 * phrase in the code that can answer a vat, also those that no golden chain happens to meet.
 */
class PinnedTextsTest {
  private static final Pattern ANSWERS_VATS =
      Pattern.compile(
          "org\\.vatchain\\.(kernel\\.(rules|services|timer)|worker\\.(vat|javavat|passable|protocol|bundle)|xs\\.liveslots|app\\.(swingset\\.HostError|ibc\\.TransferRejection|bridge|vbank|agoric\\.\\w+Port)).*");

  @Test
  void noPhraseHasChanged() throws IOException {
    SortedSet<String> phrases = new TreeSet<>();
    for (ClassPath.ClassInfo type : ClassPath.from(getClass().getClassLoader()).getAllClasses()) {
      if (ANSWERS_VATS.matcher(type.getName()).matches() && !type.getName().contains("Test")) {
        collect(new ClassReader(type.asByteSource().read()), phrases);
      }
    }
    Pins.check("phrases", List.copyOf(phrases));
  }

  private static void collect(ClassReader type, Set<String> phrases) {
    MethodVisitor constants =
        new MethodVisitor(Opcodes.ASM9) {
          @Override
          public void visitLdcInsn(Object value) {
            if (value instanceof String text && text.contains(" ")) {
              // In the recipe of a concatenation, this character stands for a value.
              phrases.add(Json.string(text.replace("\1", "{}")));
            }
          }

          @Override
          public void visitInvokeDynamicInsn(
              String name, String descriptor, Handle bootstrap, Object... arguments) {
            Arrays.stream(arguments).forEach(this::visitLdcInsn);
          }
        };
    type.accept(
        new ClassVisitor(Opcodes.ASM9) {
          @Override
          public MethodVisitor visitMethod(
              int access, String name, String descriptor, String signature, String[] exceptions) {
            return constants;
          }
        },
        ClassReader.SKIP_DEBUG);
  }
}
