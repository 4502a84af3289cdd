# Set the registry's credentials as protected, masked variables, so that no other branch can read them: either
# EVENTBOOK_REGISTRY_USER and _PASSWORD, or _TOKEN. EVENTBOOK_REGISTRY_CERT, _KEY and _CA are variables of the type File.
# The stage .pre puts the schemas in the registry before any job deploys what uses them.
%%job-publish:
  stage: .pre
  image: python:3.12
  resource_group: %%job-publish
  rules:
    - if: $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH
  variables:
    GIT_DEPTH: "0"
    CATALOG: %%folder
    DEFAULT_SOURCE: %%source
  script:
    - |
      %%install
    %%member gitlab-hub.yml
    - eventbook publish --gate -C "$CATALOG"
