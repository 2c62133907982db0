package org.vatchain.cli.worker;

import java.io.IOException;
import java.math.BigInteger;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.SecureRandom;
import java.security.Signature;
import java.security.spec.ECGenParameterSpec;
import java.time.Instant;
import java.util.Base64;
import java.util.Date;
import java.util.UUID;
import org.bouncycastle.asn1.ASN1Encodable;
import org.bouncycastle.asn1.ASN1Integer;
import org.bouncycastle.asn1.DERBitString;
import org.bouncycastle.asn1.DERSequence;
import org.bouncycastle.asn1.x500.X500Name;
import org.bouncycastle.asn1.x509.AlgorithmIdentifier;
import org.bouncycastle.asn1.x509.BasicConstraints;
import org.bouncycastle.asn1.x509.ExtendedKeyUsage;
import org.bouncycastle.asn1.x509.Extension;
import org.bouncycastle.asn1.x509.ExtensionsGenerator;
import org.bouncycastle.asn1.x509.GeneralName;
import org.bouncycastle.asn1.x509.GeneralNames;
import org.bouncycastle.asn1.x509.KeyPurposeId;
import org.bouncycastle.asn1.x509.KeyUsage;
import org.bouncycastle.asn1.x509.SubjectPublicKeyInfo;
import org.bouncycastle.asn1.x509.TBSCertificate;
import org.bouncycastle.asn1.x509.Time;
import org.bouncycastle.asn1.x509.V3TBSCertificateGenerator;
import org.bouncycastle.asn1.x9.X9ObjectIdentifiers;
import org.vatchain.app.config.HomeFiles;
import org.vatchain.remote.link.Tls;

/**
 * A certificate authority that is used once. Its key is never written, so nobody can ever add to
 * those who trust each other through it.
 */
final class CertificateAuthority {
  private static final AlgorithmIdentifier ECDSA_SHA256 =
      new AlgorithmIdentifier(X9ObjectIdentifiers.ecdsa_with_SHA256);

  private static final int SERIAL_BITS = 127;

  private final KeyPair keys = newKeys();
  private final X500Name name = new X500Name("CN=vatd workers " + UUID.randomUUID());
  private final String certificate;

  private final Instant expiry;

  CertificateAuthority(Instant expiry) throws GeneralSecurityException, IOException {
    this.expiry = expiry;
    ExtensionsGenerator extensions = new ExtensionsGenerator();
    extensions.addExtension(Extension.basicConstraints, true, new BasicConstraints(0));
    extensions.addExtension(Extension.keyUsage, true, new KeyUsage(KeyUsage.keyCertSign));
    certificate = sign(name, keys, extensions);
  }

  /** Writes a new key, and a certificate that is good for one side of a connection only. */
  void issue(String subject, KeyPurposeId side, Path directory)
      throws GeneralSecurityException, IOException {
    ExtensionsGenerator extensions = new ExtensionsGenerator();
    extensions.addExtension(Extension.keyUsage, true, new KeyUsage(KeyUsage.digitalSignature));
    extensions.addExtension(Extension.extendedKeyUsage, true, new ExtendedKeyUsage(side));
    extensions.addExtension(
        Extension.subjectAlternativeName,
        false,
        new GeneralNames(new GeneralName(GeneralName.dNSName, subject)));
    KeyPair own = newKeys();
    HomeFiles.writeSecret(
        directory.resolve(Tls.KEY), pem("PRIVATE KEY", own.getPrivate().getEncoded()));
    HomeFiles.write(
        directory.resolve(Tls.CERTIFICATE), sign(new X500Name("CN=" + subject), own, extensions));
    HomeFiles.write(directory.resolve(Tls.AUTHORITY), certificate);
  }

  @SuppressWarnings("JavaUtilDate") // BouncyCastle takes no other.
  private String sign(X500Name subject, KeyPair subjectKeys, ExtensionsGenerator extensions)
      throws GeneralSecurityException, IOException {
    V3TBSCertificateGenerator fields = new V3TBSCertificateGenerator();
    fields.setSerialNumber(new ASN1Integer(new BigInteger(SERIAL_BITS, new SecureRandom())));
    fields.setSignature(ECDSA_SHA256);
    fields.setIssuer(name);
    fields.setSubject(subject);
    fields.setStartDate(new Time(Date.from(Instant.EPOCH)));
    fields.setEndDate(new Time(Date.from(expiry)));
    fields.setSubjectPublicKeyInfo(
        SubjectPublicKeyInfo.getInstance(subjectKeys.getPublic().getEncoded()));
    fields.setExtensions(extensions.generate());
    TBSCertificate unsigned = fields.generateTBSCertificate();
    Signature signer = Signature.getInstance("SHA256withECDSA");
    signer.initSign(keys.getPrivate());
    signer.update(unsigned.getEncoded());
    ASN1Encodable[] signed = {unsigned, ECDSA_SHA256, new DERBitString(signer.sign())};
    return pem("CERTIFICATE", new DERSequence(signed).getEncoded());
  }

  private static KeyPair newKeys() throws GeneralSecurityException {
    KeyPairGenerator generator = KeyPairGenerator.getInstance("EC");
    generator.initialize(new ECGenParameterSpec("secp256r1"));
    return generator.generateKeyPair();
  }

  private static String pem(String label, byte[] der) {
    String body = Base64.getMimeEncoder(64, new byte[] {'\n'}).encodeToString(der);
    return "-----BEGIN %s-----\n%s\n-----END %s-----\n".formatted(label, body, label);
  }
}
