"""Gives the build its dependencies. No environment marker can tell musl from glibc, so this does."""

from hatchling.metadata.plugin.interface import MetadataHookInterface
from packaging import tags


class Dependencies(MetadataHookInterface):
    def update(self, metadata: dict) -> None:
        is_musl = any(platform.startswith("musllinux") for platform in tags.platform_tags())
        metadata["dependencies"] = self.config["dependencies"] + ([] if is_musl else self.config["except-on-musl"])
