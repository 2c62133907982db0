package org.vatchain.app.query;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Multimaps;
import com.google.protobuf.ByteString;
import com.google.protobuf.DescriptorProtos.FileDescriptorProto;
import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.DescriptorValidationException;
import com.google.protobuf.Descriptors.FileDescriptor;
import io.grpc.MethodDescriptor;
import io.grpc.ServiceDescriptor;
import io.grpc.protobuf.ProtoFileDescriptorSupplier;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.vatchain.cosmos.query.QueryRouter;
import org.vatchain.proto.tx.ServiceGrpc;

/** The routed methods as gRPC's services, with the schemas that reflection serves. */
final class GrpcServices {
  /** Leaves messages as bytes, so that a request is parsed only when its turn has come. */
  static final MethodDescriptor.Marshaller<ByteString> UNPARSED =
      new MethodDescriptor.Marshaller<>() {
        @Override
        public InputStream stream(ByteString message) {
          return message.newInput();
        }

        @Override
        public ByteString parse(InputStream message) {
          try {
            return ByteString.readFrom(message);
          } catch (IOException e) {
            throw new UncheckedIOException(e);
          }
        }
      };

  private GrpcServices() {}

  static List<ServiceDescriptor> of(QueryRouter routes, List<Descriptor> packedTypes) {
    List<ServiceDescriptor> services = new ArrayList<>();
    Multimaps.index(routes.methods(), method -> requireNonNull(method.getServiceName()))
        .asMap()
        .forEach(
            (name, methods) -> {
              FileDescriptor declared = fileOf(methods);
              FileDescriptor file =
                  name.equals(ServiceGrpc.SERVICE_NAME)
                      ? importing(declared, packedTypes)
                      : declared;
              ServiceDescriptor.Builder service =
                  ServiceDescriptor.newBuilder(name)
                      .setSchemaDescriptor((ProtoFileDescriptorSupplier) () -> file);
              methods.forEach(
                  method -> service.addMethod(method.toBuilder(UNPARSED, UNPARSED).build()));
              services.add(service.build());
            });
    return services;
  }

  private static FileDescriptor fileOf(Collection<MethodDescriptor<?, ?>> methods) {
    return methods.stream()
        .map(MethodDescriptor::getSchemaDescriptor)
        .filter(ProtoFileDescriptorSupplier.class::isInstance)
        .map(schema -> ((ProtoFileDescriptorSupplier) schema).getFileDescriptor())
        .findFirst()
        .orElseThrow();
  }

  /** Reflection serves only what a service imports, and clients must find what an Any holds. */
  private static FileDescriptor importing(FileDescriptor file, List<Descriptor> types) {
    FileDescriptorProto.Builder grown = file.toProto().toBuilder();
    Set<FileDescriptor> imports = new LinkedHashSet<>(file.getDependencies());
    for (Descriptor type : types) {
      if (imports.add(type.getFile())) {
        grown
            .addPublicDependency(grown.getDependencyCount())
            .addDependency(type.getFile().getName());
      }
    }
    try {
      return FileDescriptor.buildFrom(grown.build(), imports.toArray(FileDescriptor[]::new));
    } catch (DescriptorValidationException e) {
      throw new IllegalStateException("the modules' schemas clash", e);
    }
  }
}
