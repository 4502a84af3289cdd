"""A member's Protobuf event, with a type from the hub and a consumer in a third repository."""

from company import BILLING, Company

ORDER = "contracts/events/OrderPlaced.proto"
SOURCE = """\
syntax = "proto3";
import "shop/money.proto";
message OrderPlaced {
  string note = 1;
  Money total = 2;
}
"""


def test_a_field_is_renamed_once_its_consumer_has_stopped_listing_it(tmp_path):
    company = Company(tmp_path)
    company.settings["protoPaths"] = ["protos"]
    company.hub.write("contracts/protos/shop/money.proto", 'syntax = "proto3";\nmessage Money { int64 cents = 1; }\n')
    company.member("billing").write(BILLING, {"consumes": [{"event": "OrderPlaced", "fields": ["note"]}]})
    company.billing.commit()
    company.member("ordering")
    entry = {"eventType": "OrderPlaced", "eventVersion": 1, "owner": "ordering"}
    ordering = company.naming_the_hub("ordering", {"contracts/events/OrderPlaced.event.yaml": entry, ORDER: SOURCE})
    company.publish(ordering)

    def gate():
        result = ordering.run("check", "--against", "HEAD", "--format", "json")
        return result.status, {one["rule"]: one for one in result.findings}

    ordering.edit(ORDER, "note", "remark")
    status, found = gate()
    assert (status, found["field-renamed"]["severity"]) == (1, "warning")
    assert "lists its parent instead" in found["unknown-field"]["remedy"]

    company.billing.write(BILLING, {"consumes": [{"event": "OrderPlaced"}]})
    company.billing.commit()
    company.publish(ordering)
    status, found = gate()
    assert (status, found["field-renamed"]["consumers"]) == (0, ["billing"])
