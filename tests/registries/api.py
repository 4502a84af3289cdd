"""The stand-in's answers, after the API reference of Confluent's Schema Registry.

tests/registry/test_api.py holds it, and any real registry, to that reference.
"""

from base64 import b64encode
from dataclasses import dataclass

from registries import schemas

LEVELS = ["NONE", *(way + reach for way in ("BACKWARD", "FORWARD", "FULL") for reach in ("", "_TRANSITIVE"))]


class ApiError(Exception):
    def __init__(self, code, message):
        self.status, self.body = int(str(code)[:3]), {"error_code": code, "message": message}


@dataclass
class Version:
    subject: str
    version: int
    id: int
    deleted: bool = False


class Api:
    def __init__(self):
        self.schemas, self.subjects = [], {}
        self.levels, self.modes = {None: "BACKWARD"}, {None: "READWRITE"}
        self.page_size = 1000

    def answer(self, method, path, query, body):
        deleted = query.get("deleted") == "true"
        if body and body.get("schemaType") == "PROTOBUF":
            body = body | {"schema": schemas.as_text(body["schema"])}
        match method, *path:
            case "GET", "subjects":
                names = [name for name, own in self.subjects.items() if any(deleted or not one.deleted for one in own)]
                return self.page(names, query)
            case "GET", "subjects", subject, "versions":
                return self.page([one.version for one in self.versions(subject, deleted)], query)
            case "GET", "subjects", subject, "versions", version:
                return self.formatted(self.shown(self.version(subject, version, deleted)), query)
            case "POST", "subjects", subject:
                return self.shown(self.find(self.versions(subject, deleted), body) or self.missing(40403, "Schema"))
            case "POST", "subjects", subject, "versions":
                return {"id": self.register(subject, body)}
            case "POST", "compatibility", "subjects", subject, "versions", *version:
                against = [self.version(subject, *version)] if version else self.to_follow(subject)
                found = self.objections(subject, body, against)
                return {"is_compatible": not found} | ({"messages": found} if query.get("verbose") == "true" else {})
            case "GET", "schemas", "ids", number, *rest if rest in ([], ["versions"]):
                if not 0 < int(number) <= len(self.schemas):
                    self.missing(40403, "Schema")
                if not rest:
                    return self.formatted(self.schemas[int(number) - 1], query)
                places = [one for own in self.subjects.values() for one in own if deleted or not one.deleted]
                places = [{"subject": one.subject, "version": one.version} for one in places if one.id == int(number)]
                return self.page(places, query)
            case "GET", "config", *subject:
                return {"compatibilityLevel": self.setting(self.levels, subject, query, 40408)}
            case "GET", "mode", *subject:
                return {"mode": self.setting(self.modes, subject, query, 40409)}
            case "PUT", "config", *subject:
                if body["compatibility"] not in LEVELS:
                    raise ApiError(42203, "Invalid compatibility level")
                self.must_be_writable(*subject)
                self.levels[next(iter(subject), None)] = body["compatibility"]
                return body
            case "DELETE", "subjects", subject, "versions", version:
                found = self.version(subject, version)
                found.deleted = True
                return found.version
            case "DELETE", "subjects", subject:
                found = self.versions(subject)
                for one in found:
                    one.deleted = True
                self.levels.pop(subject, None)
                return [one.version for one in found]
        raise ApiError(404, "HTTP 404 Not Found")

    def missing(self, code, what):
        raise ApiError(code, f"{what} not found.")

    def page(self, items, query):
        start, limit = int(query.get("offset", 0)), int(query.get("limit", -1))
        return items[start : start + (limit if 0 <= limit < self.page_size else self.page_size)]

    def setting(self, settings, subject, query, code):
        default = settings[None] if query.get("defaultToGlobal") == "true" else None
        return settings.get(next(iter(subject), None), default) or self.missing(code, "Setting")

    def must_be_writable(self, subject=None):
        if self.modes.get(subject, self.modes[None]) != "READWRITE":
            raise ApiError(42205, f"Subject {subject} is in read-only mode")

    def versions(self, subject, deleted=False):
        found = [one for one in self.subjects.get(subject, ()) if deleted or not one.deleted]
        return found or self.missing(40401, f"Subject '{subject}'")

    def version(self, subject, version, deleted=False):
        found = [one for one in self.versions(subject, deleted) if str(version) in ("latest", str(one.version))]
        return found[-1] if found else self.missing(40402, f"Version {version}")

    def shown(self, one):
        return {"subject": one.subject, "version": one.version, "id": one.id, **self.schemas[one.id - 1]}

    def formatted(self, body, query):
        if query.get("format") != "serialized" or body.get("schemaType") != "PROTOBUF":
            return body
        return body | {"schema": b64encode(self.parsed(body)[1][1].SerializeToString()).decode()}

    def imports(self, body):
        for reference in body.get("references") or ():
            try:
                imported = self.schemas[self.version(reference["subject"], reference["version"], True).id - 1]
            except ApiError:
                raise ApiError(42201, f"Invalid schema: no schema reference found for {reference}") from None
            yield from self.imports(imported)
            yield reference["name"], imported["schema"]

    def parsed(self, body):
        schema_type, imports = body.get("schemaType") or "AVRO", tuple(dict(self.imports(body)).items())
        try:
            return schema_type, schemas.parse(schema_type, body["schema"], imports), body.get("references") or []
        except schemas.Invalid as error:
            raise ApiError(42201, f"Invalid schema: {error}") from None

    def find(self, versions, body):
        wanted = self.parsed(body)
        return next((one for one in reversed(versions) if self.parsed(self.schemas[one.id - 1]) == wanted), None)

    def objections(self, subject, body, versions):
        level, found = self.levels.get(subject, self.levels[None]), []
        schema_type, new, _ = self.parsed(body)
        for one in versions if level != "NONE" else ():
            old_type, old, _ = self.parsed(self.schemas[one.id - 1])
            if old_type != schema_type:
                return ["Incompatible because of different schema type"]
            found += [] if level.startswith("FORWARD") else schemas.objections(schema_type, new, old)
            found += [] if level.startswith("BACKWARD") else schemas.objections(schema_type, old, new)
        return found

    def to_follow(self, subject):
        live = [one for one in self.subjects.get(subject, ()) if not one.deleted]
        return live if self.levels.get(subject, self.levels[None]).endswith("TRANSITIVE") else live[-1:]

    def register(self, subject, body):
        own = self.subjects.get(subject, [])
        live = [one for one in own if not one.deleted]
        if found := self.find(live, body):
            return found.id
        self.must_be_writable(subject)
        if reasons := self.objections(subject, body, self.to_follow(subject)):
            raise ApiError(409, f"Schema being registered is incompatible with an earlier schema, details: {reasons}")
        kept = {
            key: body[key] for key in ("schema", "schemaType", "references") if body.get(key) not in (None, [], "AVRO")
        }
        if kept not in self.schemas:
            self.schemas.append(kept)
        self.subjects[subject] = [*own, Version(subject, len(own) + 1, self.schemas.index(kept) + 1)]
        return self.subjects[subject][-1].id
