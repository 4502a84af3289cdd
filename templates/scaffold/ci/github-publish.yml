# Keep the registry's secrets in the environment `schema-registry`, and limit that environment to the default branch.
# A secret of the repository can be read from any branch.
name: Publish the event schemas

on:
  push:
    branches: ["**"]
  workflow_dispatch:

permissions:
  contents: read

env:
  CATALOG: %%folder
  DEFAULT_SOURCE: %%source

jobs:
  register:
    if: github.ref == format('refs/heads/{0}', github.event.repository.default_branch)
    runs-on: ubuntu-latest
    concurrency: %%job-publish
    environment: schema-registry
    steps:
      %%setup
      %%member github-hub.yml
      - name: Publish to the schema registry
        env:
          EVENTBOOK_REGISTRY_USER: ${{ secrets.EVENTBOOK_REGISTRY_USER }}
          EVENTBOOK_REGISTRY_PASSWORD: ${{ secrets.EVENTBOOK_REGISTRY_PASSWORD }}
          EVENTBOOK_REGISTRY_TOKEN: ${{ secrets.EVENTBOOK_REGISTRY_TOKEN }}
          EVENTBOOK_REGISTRY_KEY_PASSWORD: ${{ secrets.EVENTBOOK_REGISTRY_KEY_PASSWORD }}
          CERT_PEM: ${{ secrets.EVENTBOOK_REGISTRY_CERT }}
          KEY_PEM: ${{ secrets.EVENTBOOK_REGISTRY_KEY }}
          CA_PEM: ${{ secrets.EVENTBOOK_REGISTRY_CA }}
        run: |
          # eventbook reads certificates from files, and GitHub's secrets are text.
          files="$(mktemp -d)"
          trap 'rm -rf "$files"' EXIT
          for name in CERT KEY CA; do
            pem="${name}_PEM"
            if [ -n "${!pem}" ]; then
              printenv "$pem" > "$files/$name"
              export "EVENTBOOK_REGISTRY_$name=$files/$name"
            fi
          done
          eventbook publish --gate -C "$CATALOG"
