package org.vatchain.cosmos.tx;

import com.google.protobuf.ByteString;
import com.google.protobuf.Descriptors.FieldDescriptor;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.regex.Pattern;
import org.vatchain.cdp.BadInput;
import org.vatchain.cdp.text.Text;
import org.vatchain.proto.amino.Amino;

/** A field that holds a decimal with 18 places as a whole number. JSON shows it with its point. */
final class DecimalField {
  private static final int PLACES = 18;

  /** The SDK's decimals have up to 315 bits. */
  private static final Pattern DIGITS = Pattern.compile("|-?[0-9]{1,95}");

  private static final Pattern WRITTEN = Pattern.compile("-?[0-9]{1,77}(\\.[0-9]{1,18})?");

  private DecimalField() {}

  static boolean is(FieldDescriptor field) {
    return field.getOptions().getExtension(Amino.encoding).equals("cosmos_dec");
  }

  static boolean isValid(Object value) {
    return DIGITS.matcher(digitsOf(value)).matches();
  }

  /** The digits in a string or bytes field. */
  static String digitsOf(Object value) {
    return value instanceof ByteString bytes ? bytes.toStringUtf8() : (String) value;
  }

  static String withPoint(String digits) {
    return new BigDecimal(new BigInteger(digits.isEmpty() ? "0" : digits), PLACES).toPlainString();
  }

  static String withoutPoint(String written) {
    if (!WRITTEN.matcher(written).matches()) {
      throw new BadInput(Text.quote(written) + " is not a decimal of at most 18 places");
    }
    return new BigDecimal(written).setScale(PLACES).unscaledValue().toString();
  }
}
