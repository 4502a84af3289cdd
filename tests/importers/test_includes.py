"""A schema that eventbook does not read comes with the files that it includes."""

from support import Repo


def xsd(*includes):
    parts = "".join(f'<xs:include schemaLocation="{name}"/>' for name in includes)
    return f'<xs:schema xmlns:xs="http://www.w3.org/2001/XMLSchema">{parts}<xs:element name="id"/></xs:schema>\n'


def test_a_change_to_an_included_file_reaches_the_gate(tmp_path):
    source, repo = Repo(tmp_path / "source"), Repo(tmp_path / "catalog")
    source.write("orders/order-placed.xsd", xsd("../common/money.xsd", "gone.xsd", "../../outside.xsd"))
    source.write("common/money.xsd", xsd("currency.xsd"))
    source.write("common/currency.xsd", xsd("money.xsd"))
    source.write("../outside.xsd", xsd())
    summary = repo.ok("import", source.root).out
    assert "`gone.xsd`" in summary and "`../../outside.xsd`" in summary and "no schema uses" not in summary
    assert sorted(file.name for file in repo.root.rglob("*.xsd")) == [
        "currency.xsd",
        "money.xsd",
        "order-placed-v1.xsd",
    ]
    repo.ok("import", source.root, "--check")
    repo.commit()
    source.edit("common/currency.xsd", '"id"', '"code"')
    assert repo.run("import", source.root, "--check").status == 1
    repo.ok("import", source.root)
    assert [one["rule"] for one in repo.run("diff", "--against", "HEAD", "--format", "json").findings] == [
        "cannot-decide"
    ]
