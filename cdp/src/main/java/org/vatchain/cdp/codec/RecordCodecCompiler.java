package org.vatchain.cdp.codec;

import static org.objectweb.asm.Opcodes.AALOAD;
import static org.objectweb.asm.Opcodes.ACC_FINAL;
import static org.objectweb.asm.Opcodes.ACC_PUBLIC;
import static org.objectweb.asm.Opcodes.ALOAD;
import static org.objectweb.asm.Opcodes.ARETURN;
import static org.objectweb.asm.Opcodes.CHECKCAST;
import static org.objectweb.asm.Opcodes.DUP;
import static org.objectweb.asm.Opcodes.GETFIELD;
import static org.objectweb.asm.Opcodes.INVOKEINTERFACE;
import static org.objectweb.asm.Opcodes.INVOKESPECIAL;
import static org.objectweb.asm.Opcodes.INVOKESTATIC;
import static org.objectweb.asm.Opcodes.INVOKEVIRTUAL;
import static org.objectweb.asm.Opcodes.NEW;
import static org.objectweb.asm.Opcodes.RETURN;
import static org.objectweb.asm.Opcodes.V17;
import static org.objectweb.asm.Type.getInternalName;

import com.google.common.primitives.Primitives;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.RecordComponent;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.MethodVisitor;

/**
 * Compiles a record's codec to a class, since reflection took several times as long as the encoding
 * itself. For {@code record Pair(long a, String b)}, the class has:
 *
 * <pre>{@code
 * void write(Encoder out, Object value) {
 *   parts[0].write(out, ((Pair) value).a());
 *   parts[1].write(out, ((Pair) value).b());
 * }
 *
 * Object construct(Decoder in) {
 *   return new Pair((Long) parts[0].read(in), (String) parts[1].read(in));
 * }
 * }</pre>
 */
final class RecordCodecCompiler {
  private static final String SUPERCLASS = getInternalName(RecordCodec.class);
  private static final String CODEC = getInternalName(Codec.class);
  private static final String INIT = signature(void.class, Class.class, Codec[].class);
  private static final String WRITE = signature(void.class, Encoder.class, Object.class);
  private static final String READ = signature(Object.class, Decoder.class);

  private final ClassWriter output = new ClassWriter(ClassWriter.COMPUTE_MAXS);
  private final String record;
  private final RecordComponent[] components;

  private RecordCodecCompiler(Class<?> type, RecordComponent[] components) {
    record = getInternalName(type);
    this.components = components;
  }

  /** {@code parts} has the codec of each component. */
  static RecordCodec compile(Class<?> type, RecordComponent[] components, Codec<?>[] parts) {
    byte[] bytecode = new RecordCodecCompiler(type, components).emitClass();
    try {
      // As a nestmate, it can reach a private record.
      return MethodHandles.privateLookupIn(type, MethodHandles.lookup())
          .defineHiddenClass(bytecode, true, MethodHandles.Lookup.ClassOption.NESTMATE)
          .lookupClass()
          .asSubclass(RecordCodec.class)
          .getConstructor(Class.class, Codec[].class)
          .newInstance(type, parts);
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("cannot compile the codec of " + type, e);
    }
  }

  private byte[] emitClass() {
    output.visit(V17, ACC_PUBLIC | ACC_FINAL, record + "$Codec", null, SUPERCLASS, null);
    emitInit();
    emitWrite();
    emitConstruct();
    return output.toByteArray();
  }

  private void emitInit() {
    MethodVisitor code = begin("<init>", INIT);
    code.visitVarInsn(ALOAD, 0);
    code.visitVarInsn(ALOAD, 1);
    code.visitVarInsn(ALOAD, 2);
    code.visitMethodInsn(INVOKESPECIAL, SUPERCLASS, "<init>", INIT, false);
    end(code, RETURN);
  }

  private void emitWrite() {
    MethodVisitor code = begin("write", WRITE);
    for (int i = 0; i < components.length; i++) {
      Class<?> type = components[i].getType();
      pushPartAndStream(code, i);
      code.visitVarInsn(ALOAD, 2);
      code.visitTypeInsn(CHECKCAST, record);
      code.visitMethodInsn(INVOKEVIRTUAL, record, components[i].getName(), signature(type), false);
      if (type.isPrimitive()) {
        Class<?> box = Primitives.wrap(type);
        code.visitMethodInsn(
            INVOKESTATIC, getInternalName(box), "valueOf", signature(box, type), false);
      }
      code.visitMethodInsn(INVOKEINTERFACE, CODEC, "write", WRITE, true);
    }
    end(code, RETURN);
  }

  private void emitConstruct() {
    MethodVisitor code = begin("construct", READ);
    code.visitTypeInsn(NEW, record);
    code.visitInsn(DUP);
    Class<?>[] types = new Class<?>[components.length];
    for (int i = 0; i < components.length; i++) {
      types[i] = components[i].getType();
      String boxed = getInternalName(Primitives.wrap(types[i]));
      pushPartAndStream(code, i);
      code.visitMethodInsn(INVOKEINTERFACE, CODEC, "read", READ, true);
      code.visitTypeInsn(CHECKCAST, boxed);
      if (types[i].isPrimitive()) {
        code.visitMethodInsn(INVOKEVIRTUAL, boxed, types[i] + "Value", signature(types[i]), false);
      }
    }
    code.visitMethodInsn(INVOKESPECIAL, record, "<init>", signature(void.class, types), false);
    end(code, ARETURN);
  }

  private static void pushPartAndStream(MethodVisitor code, int index) {
    code.visitVarInsn(ALOAD, 0);
    code.visitFieldInsn(GETFIELD, SUPERCLASS, "parts", Codec[].class.descriptorString());
    code.visitLdcInsn(index);
    code.visitInsn(AALOAD);
    code.visitVarInsn(ALOAD, 1);
  }

  private MethodVisitor begin(String name, String signature) {
    return output.visitMethod(ACC_PUBLIC, name, signature, null, null);
  }

  private static void end(MethodVisitor code, int returnOpcode) {
    code.visitInsn(returnOpcode);
    code.visitMaxs(0, 0);
  }

  private static String signature(Class<?> result, Class<?>... parameters) {
    return MethodType.methodType(result, parameters).descriptorString();
  }
}
