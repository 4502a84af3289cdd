# eventbook is not on PyPI, so it is installed from its source and never by its bare name.
from="${EVENTBOOK_SOURCE:-$DEFAULT_SOURCE}"
if [ -z "$from" ]; then
  echo "Set the CI variable EVENTBOOK_SOURCE to eventbook's source: git+https://HOST/PATH@COMMIT, or a wheel's URL." >&2
  exit 2
fi
python -P -m pip install --quiet "eventbook @ $from" # with -P, no file of this repository can stand in for pip
