package dev.longbow.datasource.write;

import java.util.Arrays;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.types.UserDefinedType;

/** The types that files hold for Spark's. */
final class StoredTypes {
  private StoredTypes() {}

  /** Unwraps user-defined types, drops collations and lets every value be null. */
  static DataType of(DataType type) {
    if (type instanceof UserDefinedType<?> defined) {
      return of(defined.sqlType());
    }
    if (type instanceof ArrayType array) {
      return DataTypes.createArrayType(of(array.elementType()));
    }
    if (type instanceof MapType map) {
      return DataTypes.createMapType(of(map.keyType()), of(map.valueType()));
    }
    if (type instanceof StructType struct) {
      return DataTypes.createStructType(
          Arrays.stream(struct.fields())
              .map(field -> DataTypes.createStructField(field.name(), of(field.dataType()), true))
              .toList());
    }
    return type instanceof StringType ? DataTypes.StringType : type;
  }
}
