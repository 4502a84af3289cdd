"""Says how a schema registry holds the schemas of each language."""

from eventbook.schemas.languages import BY_NAME

BY_REGISTRY_TYPE = {"JSON": BY_NAME["JSON Schema"], "AVRO": BY_NAME["Avro"], "PROTOBUF": BY_NAME["Protobuf"]}
